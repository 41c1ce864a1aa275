from xml.etree import ElementTree

import centroidsim as cs

from ..helpers import Case, normal, read, run


def words(figure):
    root = ElementTree.fromstring(getattr(figure, "svg", figure))
    return [text.strip() for text in root.itertext() if text.strip()]


class Pictures(Case):
    def test_the_directions_name_the_columns_behind_them(self):
        rows = [[a, b, c + 2000 * (n % 2)] for n, (a, b, c) in enumerate(normal(100, 3, 0))]
        figure = cs.scatter(cs.Dataset(rows, [0, 1] * 50, ["a", "b", "telling"]))
        self.assertIn("mostly higher telling \u2192", words(figure))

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
