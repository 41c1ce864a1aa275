import centroidsim as cs

from ..helpers import Case, as_text, column, diamonds, noise, normal, read, records, run


class WrongRows(Case):
    def test_glitches_do_not_vouch_for_each_other(self):
        rows = [[20 + a, 50 + 5 * b, 1013 + 3 * c] for a, b, c in noise(500, 3)] + [[0, 0, 0]] * 6
        found = cs.outliers(rows)
        self.assertEqual({row.at for row in found[:6] if row.unusual}, set(range(500, 506)))

    def test_clean_rows_are_seldom_clearly_unusual(self):
        for width in 1, 2, 3:
            self.assertLessEqual(sum(row.unusual for row in cs.outliers(noise(2000, width))), 5)

    def test_tenfold_errors_in_the_features_and_in_the_amount(self):
        rows, wrong = diamonds(2000, 0), range(0, 1800, 60)
        for n, at in enumerate(wrong):
            rows[at][(0, 1, 2, 4, 4)[n % 5]] *= 10
        path = self.file("carat,depth,length,cut,price\n" + as_text(rows))
        found = records("outliers", path, "--label", "price")
        self.assertGreaterEqual(sum(row["row"] in wrong for row in found[:30]), 26)
        self.assertEqual({row["neighbors_label"] for row in found}, {None})
        self.assertIn("price", [row["column"] for row in found[:30]])

    def test_copies_have_the_same_name(self):
        people = [f"Person {chr(65 + n)},{20 + n},{150 + n * n % 40}" for n in range(20)]
        text = "\n".join(["name,age,height", *people, "Another,20,150", people[3]])
        found = cs.outliers(read(text, label=None))
        self.assertEqual(
            [(row.at, row.copy_of) for row in found if row.copy_of is not None], [(21, 3)]
        )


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
