import re

import centroidsim as cs

from ..helpers import Case, run
from .test_pictures import texts

# The first two of Okabe and Ito's colours, each mixed with three parts of white.
FIRST, SECOND = "#c0dcec", "#f9e7c0"


def ground(figure):
    """The colour of each cell, from the top left."""
    cells = {}
    for colour, path in re.findall(r'<path stroke="(#\w+)" d="([^"]*)"', figure.svg):
        x = y = 0
        for across, down, length in re.findall(r"m(-?\d+) (-?\d+)h(\d+)", path):
            x, y = x + int(across), y + int(down)
            cells.update({(y, at): colour for at in range(x, x + int(length))})
            x += int(length)
    return [[cells[y, x] for x in range(104)] for y in range(80)]


class Regions(Case):
    def test_two_centroids_meet_half_way(self):
        for rows, line in (
            ([[0, 3], [10, 3]], lambda g: g[0]),
            ([[3, 10], [3, 0]], lambda g: [r[0] for r in g]),
        ):
            found = line(ground(cs.decision_plot(cs.NearestCentroid().fit(rows, ["a", "b"]), rows)))
            self.assertEqual(found, [FIRST] * (len(found) // 2) + [SECOND] * (len(found) // 2))

    def test_a_larger_k_swallows_a_lone_row(self):
        X, y = [[0], [1], [2], [9]], list("aaab")
        for k, colours in (1, {FIRST, SECOND}), (3, {FIRST}):
            figure = cs.decision_plot(cs.KNeighborsClassifier(k).fit(X, y), X, y)
            self.assertEqual(set(ground(figure)[0]), colours)

    def test_other_columns_are_held_at_the_querys_values(self):
        X, y = [[0, 0, 0], [1, 1, 100]], ["a", "b"]
        model = cs.NearestCentroid().fit(X, y)
        for hidden, colour in (0, FIRST), (100, SECOND):
            figure = cs.decision_plot(model, X, y, x=0, y=1, query=[0.5, 0.5, hidden])
            self.assertEqual({cell for row in ground(figure) for cell in row}, {colour})

    def test_the_axes_are_the_columns_that_tell_most(self):
        iris = cs.load_iris()
        shown = texts(cs.decision_plot(cs.AutoClassifier().fit(iris), iris))
        self.assertLessEqual({"column 2", "column 3", "Iris-setosa"}, set(shown))

    def test_what_cannot_be_shaded(self):
        penguins, X = cs.load_penguins(), [[1], [2]]
        with self.refused("'island' holds no numbers"):
            cs.decision_plot(cs.AutoClassifier().fit(penguins), penguins, x="island")
        with self.refused("no classes"):
            cs.decision_plot(cs.KNeighborsRegressor(1).fit(X, [1.5, 2.5]), X)

    def test_clusters_are_shaded_whatever_the_labels(self):
        data = cs.Dataset([[0], [1], [9], [10]], list("xyxy"))
        self.assertEqual(
            set(ground(cs.decision_plot(cs.KMeans(2).fit(data), data))[0]), {FIRST, SECOND}
        )

    def test_classify_draws_each_metric_with_the_query(self):
        path = self.folder() / "regions.svg"
        for flags in [], ["--model", "knn", "--scale", "standard", "--categorical", "sex"]:
            words = "sample:penguins", "Biscoe,46.1,13.2,211,5000,male", "--svg", path
            status, _, err = run("classify", *words, *flags)
            self.assertEqual(status, 0, err)
            shown = texts(cs.Figure(path.read_text("utf-8")))
            self.assertEqual(shown.count("query"), 3)
            self.assertIn("By manhattan, the query is Gentoo", shown)


class Words(Case):
    def test_a_mixed_axis_says_which_way_its_columns_rise(self):
        rows = [[n, -n + n % 2, n % 3 / 100] for n in range(30)]
        figure = cs.scatter(cs.Dataset(rows, feature_names=["up", "down", "noise"]))
        (title,) = (text for text in texts(figure) if " up" in text and " down" in text)
        path = re.search(r'<path d="([^"]*)" fill="#0072b2"', figure.svg)[1]
        first, *_, last = map(float, re.findall(r"M([\d.]+)", path))
        self.assertIn("higher up" if last > first else "lower up", title)
        self.assertIn("lower down" if last > first else "higher down", title)

    def test_a_clusters_legend_describes_it(self):
        path = self.folder() / "clusters.svg"
        run("cluster", self.file("w,h\n1,5\n3,5\n11,5\n13,5\n"), "-k", 2, "--svg", path)
        self.assertRegex(path.read_text("utf-8"), ">higher w: 12 against 7<")

    def test_names_do_not_overlap(self):
        names = [f"name {n:02}" for n in range(20)]
        data = cs.Dataset([[n % 2 / 100, n / 1000] for n in range(19)] + [[9, 9]]).replace(
            names=names
        )
        found = re.findall(
            r'x="([\d.]+)" y="([\d.]+)" text-anchor="(\w+)"[^>]*>name', cs.scatter(data).svg
        )
        boxes = [(float(x) - 45 * (anchor == "end"), float(y)) for x, y, anchor in found]
        self.assertEqual(len(boxes), 20)
        for at, (x, y) in enumerate(boxes):
            self.assertTrue(0 < y < 400)
            self.assertFalse([1 for a, b in boxes[:at] if abs(a - x) < 45 and abs(b - y) < 11])
