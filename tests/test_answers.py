import json
from random import Random
from xml.etree import ElementTree

import centroidsim as cs

from .support import Case, column, read, run, shared_data

PETS = """name,mass,legs,coat,kind
Rex,30.5,4,fur,dog
Fido,28.5,4,fur,dog
Tom,4.5,4,fur,cat
Kit,4.25,4,fur,cat
Polly,0.5,2,feathers,bird
Tweety,0.25,2,feathers,bird
"""


def records(*args, stdin=""):
    status, out, err = run(*args, "--format", "json", stdin=stdin)
    assert status == 0, err
    return json.loads(out)


def normal(count, width, seed):
    random = Random(seed)
    return [[random.gauss(0, 10**at) for at in range(width)] for _ in range(count)]


def as_text(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def words(figure):
    root = ElementTree.fromstring(getattr(figure, "svg", figure))
    return [text.strip() for text in root.itertext() if text.strip()]


class Names(Case):
    def test_a_dolphin_is_most_like_a_porpoise(self):
        zoo = shared_data("real", "zoo.data")
        self.assertEqual(records("neighbors", zoo, "--name", "DOLPHIN")[0]["name"], "porpoise")
        self.assertIn("dolphin", run("neighbors", zoo, "--name", "dolfin")[2])
        # The file has two frogs.
        status, _, err = run("neighbors", zoo, "--name", "frog")
        self.assertTrue(status)
        self.assertRegex(err, r"25.*26")

    def test_queries_by_name_by_columns_and_from_a_file(self):
        pets = self.file(PETS)
        self.assertEqual(records("neighbors", pets, "--name", "tom")[0]["name"], "Kit")
        self.assertEqual(records("neighbors", pets, "mass=29")[0]["name"], "Fido")
        self.assertIn("'mass'", run("neighbors", pets, "mas=29")[2].splitlines()[-1])
        asked = self.file("coat,mass\nfeathers,0.3\n,31\n")
        found = records("neighbors", pets, "--queries", asked, "-k", 1)
        self.assertEqual([row["name"] for row in found], ["Tweety", "Rex"])

    def test_a_column_of_names_is_not_taken_for_the_label(self):
        text = "name,x,y\nAnn,1,2\nBob,3,4\nCy,9,9\nDi,2,2\n"
        self.assertEqual(records("neighbors", "-", "--name", "Ann", stdin=text)[0]["name"], "Di")

    def test_a_querys_category_is_matched_in_any_case_or_reported(self):
        self.assertEqual(records("neighbors", "-", "coat=FEATHERS", stdin=PETS)[0]["name"], "Polly")
        self.assertIn("no row has 'wool'", run("neighbors", "-", "coat=wool", stdin=PETS)[2])

    def test_an_empty_query_does_not_stop_the_others(self):
        found = cs.nearest_rows(cs.Dataset(column(1, 5)), [[None], [4]], 1, metric="euclidean")
        self.assertEqual(found, [[], [(1, 1)]])

    def test_names_are_in_matrices_and_clusters(self):
        self.assertIn("Tweety", run("matrix", "-", stdin=PETS)[1])
        self.assertEqual(records("cluster", "-", "-k", 3, stdin=PETS)[4]["name"], "Polly")


class LetterCase(Case):
    TEXT = "x,sex,kind\n" + "1.5,male,a\n1.5,female,b\n" * 5

    def test_categories_that_differ_only_in_case_are_reported_or_joined(self):
        text = self.TEXT + "1.5,MALE,a\n"
        with self.assertWarnsRegex(cs.DataWarning, "'male' and 'MALE'"):
            read(text, label="kind")
        for case, expected in ("fold", "male"), ("keep", "MALE"):
            self.assertEqual(read(text, label="kind", case=case).with_categories()[10][1], expected)

    def test_predict_matches_a_category_in_any_case(self):
        model = self.folder() / "model.json"
        run("fit", "-", "--label", "kind", "-o", model, stdin=self.TEXT)
        found = records("predict", model, "-", stdin="x,sex\n1.5,Female\n1.5,MALE\n")
        self.assertEqual([row["prediction"] for row in found], ["b", "a"])
        self.assertFalse(any(row["note"] for row in found))


class Segments(Case):
    def test_units_change_nothing(self):
        data = cs.load_penguins()
        in_kilos = [[*row[:3], row[3] / 1024] for row in data.X]
        data, other = cs.Dataset(data.X), cs.Dataset(in_kilos)
        self.assertEqual(*(cs.cluster(rows, n_clusters=3).labels for rows in (data, other)))
        self.assertEqual(*(cs.nearest_rows(rows, [0, 200]) for rows in (data, other)))

    def test_a_cluster_is_described_in_the_files_units(self):
        text = "mass,coat\n" + as_text([[9.5 + n % 3, "fur"] for n in range(9)])
        text += as_text([[99.5 + n % 3, "shell"] for n in range(9)])
        out = run("cluster", "-", "-k", 2, "--label", "none", stdin=text)[1]
        self.assertRegex(out, r"row 10 .*higher mass: 100.5 against 55.5")
        self.assertIn("shell", out)

    def test_the_input_is_written_back(self):
        found = records("cluster", "-", "-k", 3, stdin=PETS)
        self.assertEqual([row["coat"] for row in found], ["fur"] * 4 + ["feathers"] * 2)
        clusters = [row["cluster"] for row in found]
        self.assertEqual((clusters[::2], sorted(clusters[::2])), (clusters[1::2], [0, 1, 2]))

    def test_it_says_when_there_is_no_structure(self):
        for width in 1, 2, 5:
            rows = normal(400, width, width)
            self.assertFalse(cs.cluster(rows, n_clusters=3).is_real)
            apart = [[row[0] + 12 * (n % 2), *row[1:2]] for n, row in enumerate(rows)]
            self.assertTrue(cs.cluster(apart, n_clusters=2).is_real)
        self.assertIn("no real", "".join(run("cluster", "-", "-k", 3, stdin=as_text(rows))[1:]))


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


class Growing(Case):
    def setUp(self):
        rows = [[*row, "abc"[n % 2 + (n > 70)]] for n, row in enumerate(normal(90, 2, 0))]
        rows = [[x + 5 * "abc".index(label), y, label] for x, y, label in rows]
        self.queries, self.model = normal(40, 2, 1), self.folder() / "model.json"
        self.whole = self.file("x,y,kind\n" + as_text(rows))
        self.first = self.file("x,y,kind\n" + as_text(rows[:50]))
        self.second = self.file(
            "kind;y;x\n" + as_text(r[::-1] for r in rows[50:]).replace(",", ";")
        )

    def fitted(self, *args):
        status, _, err = run("fit", *args, "-o", self.model)
        self.assertEqual(status, 0, err)
        return cs.load(self.model)

    def test_several_files_and_an_update_equal_one_fit(self):
        centroid = ["--model", "centroid", "--metric", "euclidean"]
        for flags in (
            centroid,
            [*centroid, "--scale", "standard"],
            ["--model", "knn", "-k", "3", "--metric", "manhattan"],
        ):
            expected = self.fitted(self.whole, *flags).predict_with_distance(self.queries)
            together = self.fitted(self.first, self.second, *flags)
            self.fitted(self.first, *flags)
            for model in together, self.fitted(self.second, "--update", self.model):
                labels, distances = zip(*model.predict_with_distance(self.queries))
                self.assertEqual(list(labels), [label for label, _ in expected])
                self.assertClose(distances, [distance for _, distance in expected], 1e-9)

    def test_a_learned_model_gains_a_class_and_the_old_one_is_untouched(self):
        old = self.fitted(self.first)
        new = cs.update_csv(old, self.second)
        self.assertEqual((old.classes_, new.classes_), (["a", "b"], ["a", "b", "c"]))
        self.assertEqual(new.predict([[0, 0], [5, 0], [10, 0]]), ["a", "b", "c"])

    def test_a_reason_quotes_the_updated_averages(self):
        old = cs.fit_csv(self.file("x,kind\n" + "1,a\n2,a\n8,b\n9,b\n" * 2), model="centroid").model
        new = cs.update_csv(old, self.file("x,kind\n" + "21,a\n22,a\n" * 2))
        self.assertEqual(new.explain([7]).because, "x is 7 (b 8.5, a 11.5)")

    def test_a_failed_update_leaves_the_model(self):
        self.fitted(self.first)
        before = self.model.read_bytes()
        status, _, err = run("fit", self.file("x,kind\n1,a\n"), "--update", self.model)
        self.assertTrue(status)
        self.assertIn("'y'", err)
        self.assertEqual(self.model.read_bytes(), before)


class Pictures(Case):
    def test_the_directions_name_the_columns_behind_them(self):
        rows = [[a, b, c + 2000 * (n % 2)] for n, (a, b, c) in enumerate(normal(100, 3, 0))]
        figure = cs.scatter(cs.Dataset(rows, [0, 1] * 50, ["a", "b", "telling"]))
        self.assertIn("direction 1 (most telling): telling", words(figure))

    def test_a_confusion_matrix_has_its_counts_and_keeps_text_as_text(self):
        odd = "<b>&"
        found = words(cs.confusion_plot([odd] * 10 + ["z"] * 5, [odd] * 7 + ["z"] * 8))
        self.assertEqual([word for word in found if word.isdigit()], ["7", "3", "0", "5"])
        self.assertIn(odd, found)

    def test_a_reason_is_drawn_as_shares(self):
        model = cs.NearestCentroid().fit(read("<w>,h,kind\n0,0,a\n4,2,b\n"))
        found = words(cs.reason_plot(model.explain([1, 0])))
        self.assertLessEqual({"<w> is 1", "67%", "h is 0", "33%"}, set(found))

    def test_the_commands_draw_the_score_against_k(self):
        picture = self.folder() / "out.svg"
        for command, expected in (
            (["evaluate"], "accuracy"),
            (["cluster", "-k", "auto"], "silhouette"),
        ):
            run(command[0], "sample:iris", *command[1:], "--svg", picture)
            self.assertLessEqual({"k", expected}, set(words(picture.read_text(encoding="utf-8"))))

    def test_a_tree_has_a_line_for_each_split(self):
        few, many = (cs.kdtree_plot(normal(count, 2, 0)).svg for count in (1, 64))
        self.assertGreater(many.count("<line") - few.count("<line"), 10)

    def test_misleading_requests_are_refused(self):
        picture = self.folder() / "out.png"
        self.assertIn(".svg", run("matrix", "sample:iris", "--svg", picture)[2])
        self.assertFalse(picture.exists())
        err = run("matrix", "sample:iris", "--similarity", "--metric", "euclidean")[2]
        self.assertIn("no similarity", err)
