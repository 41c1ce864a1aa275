import centroidsim as cs

from ..helpers import Case, as_text, column, normal, records, run


class UnusualRows(Case):
    def test_the_score_is_the_mean_distance_to_the_other_rows(self):
        found = cs.outliers(column(0, 1, 3, 10), 2, metric="euclidean")
        self.assertEqual([row[:2] for row in found], [(3, 8), (2, 2.5), (0, 2), (1, 1.5)])

    def test_a_planted_row_is_first_and_its_column_is_blamed(self):
        rows = [*normal(200, 3, 0), [9, 0, 0]]
        found = cs.outliers(cs.Dataset(rows, None, ["small", "b", "large"]))
        self.assertEqual((found[0].at, found[0].column, found[0].unusual), (200, "small", True))
        self.assertFalse(found[10].unusual)

    def test_copies_and_odd_labels(self):
        data = cs.Dataset(column(0, 1, 2, 3, 3, 20, 21, 22, 23), list("aabaabbbb"))
        found = sorted(cs.outliers(data, 3))
        self.assertEqual([row.copy_of for row in found], [None] * 4 + [3] + [None] * 4)
        self.assertEqual([row.neighbors_label for row in found], [None, None, "a"] + [None] * 6)

    def test_false_alarms_stay_near_the_rate_asked_for(self):
        for rate in 0.01, 0.1:
            model = cs.NoveltyDetector(false_alarms=rate).fit(normal(1500, 3, 1))
            self.assertClose(model.predict(normal(2000, 3, 2)).count(-1) / 2000, rate, 0.6)
        self.assertGreater(*model.score_samples([[0, 0, 0], [9, 0, 0]]))
        with self.refused("between 0 and 1"):
            cs.NoveltyDetector(false_alarms=1).fit(column(1, 2))

    def test_a_column_that_never_moved_is_watched(self):
        model = cs.NoveltyDetector().fit([[n, 0] for n in range(30)])
        self.assertEqual(model.predict([[5.5, 0], [5.5, 1], [5.5, None]]), [1, -1, 1])
        self.assertEqual(model.explain([5.5, 1]).columns[0][0], model.explain([5, 1]).titles[1])

    def test_a_new_category_is_unusual_only_among_common_ones(self):
        rows = [[n, "on" if n % 2 else "idle"] for n in range(30)]
        model = cs.NoveltyDetector().fit(rows)
        self.assertEqual(model.predict([[15, "on"], [15, "fault"]]), [1, -1])
        model.fit([[n, f"town {n}"] for n in range(30)])
        self.assertEqual(model.predict([[15, "new town"]]), [1])

    def test_labels_that_never_recur_are_not_odd(self):
        found = cs.outliers(cs.Dataset(column(*range(9)), list("abcdefghi")))
        self.assertEqual({row.neighbors_label for row in found}, {None})

    def test_a_monitor_for_a_cron_job(self):
        model = self.folder() / "monitor.json"
        run("fit", "-", "--label", "none", "-o", model, stdin=as_text(normal(100, 2, 0)))
        found = records("predict", model, "-", stdin="0,0\n30,0\n")
        self.assertEqual([row["status"] for row in found], ["ok", "too far"])
        for text, status in ("0,0\n", 0), ("0,0\n30,0\n", 3), ("0,0\nx,0\n", 3):
            self.assertEqual(run("predict", model, "-", "--strict", stdin=text)[0], status)
