import re
from random import Random
from xml.etree import ElementTree

import centroidsim as cs

from ..helpers import Case, column


def texts(figure):
    root = ElementTree.fromstring(figure._repr_svg_())
    return [node.text for node in root.iter("{http://www.w3.org/2000/svg}text")]


class Pictures(Case):
    def test_text_stays_text(self):
        labels = ["<b>&", "\u732b", "\x1b\0"]
        data = cs.Dataset([[1, 2], [2, 1], [3, 3]], labels, ["</svg>", '"y"'])
        for figure in (
            cs.scatter(data, title="<script>"),
            cs.neighbors_plot(
                data, [0, 0], cs.NeighborIndex(data).nearest([0, 0]), title="<script>"
            ),
            cs.heatmap(cs.pairwise_distances(data), labels, title="<script>"),
        ):
            self.assertLessEqual({"<script>", "<b>&", "\u732b", "\\x1b\\x00"}, set(texts(figure)))

    def test_a_long_label_keeps_both_ends(self):
        shown = texts(cs.scatter([[1, 2]], ["start" + "o" * 90 + "end"]))
        self.assertRegex(" ".join(shown), "starto{3,20}\u2026o*end")

    def test_axes_legend_and_saving(self):
        figure = cs.scatter(cs.load_penguins(), x="bill_length_mm", y=3)
        self.assertLessEqual(
            {"body_mass_g", "40", "5000", "Gentoo", "centroid"}, set(texts(figure))
        )
        path = self.folder() / "picture.svg"
        figure.save(path)
        self.assertEqual(path.read_text(encoding="utf-8"), figure.svg)

    def test_larger_values_are_higher_and_further_right(self):
        svg = cs.scatter([[0, 0], [10, 10]], centers=[[5, 5]]).svg
        path = re.search(r'<path d="([^"]*)" fill="#0072b2"', svg)[1]
        low, high = ([*map(float, p)] for p in re.findall(r"M([\d.]+) ([\d.]+)", path))
        self.assertTrue(low[0] < high[0] and low[1] > high[1])
        heights = dict(re.findall(r'y="([\d.]+)" text-anchor="end">(\d+)<', svg)[::-1])
        self.assertAlmostEqual(float({v: k for k, v in heights.items()}["10"]) - 4, high[1], 0)

    def test_a_heat_map_runs_from_dark_to_bright(self):
        colours = re.findall(r'<path stroke="(#\w+)" d="m(\d)', cs.heatmap([[0, 5, 10]]).svg)
        # These are the two ends of viridis.
        self.assertEqual((colours[0], colours[2]), (("#440154", "0"), ("#fde725", "2")))

    def test_large_inputs_stay_small_and_say_so(self):
        random = Random(0)
        noise = [[random.random() for _ in range(333)] for _ in range(333)]
        self.assertLess(len(cs.heatmap(noise).svg), 1_000_000)
        self.assertIn("Binned", " ".join(texts(cs.heatmap(noise * 3))))
        self.assertIn(
            "A sample of 4,000", " ".join(texts(cs.scatter([[n, n % 9] for n in range(12_000)])))
        )

    def test_any_range_of_values(self):
        for values in (
            [0],
            [5, 5],
            [1e12, 1e12 + 1],
            [1e-200, 3e-200],
            [-1.7e308, 1.7e308],
            [1, 1 + 2e-16],
        ):
            for figure in cs.scatter(column(*values)), cs.heatmap(column(*values)):
                self.assertGreater(len(texts(figure)), 3)
                self.assertNotRegex(figure.svg, r"\b(nan|inf)\b")

    def test_bad_input(self):
        with self.refused("'x'"):
            cs.scatter([[1, 2], [1, "x"]])
        with self.refused("not a row"):
            cs.neighbors_plot([[1, 2]], [0, 0], [7])
