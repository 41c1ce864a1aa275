import centroidsim as cs

from ..helpers import Case, column


class Scores(Case):
    def test_accuracy_and_confusion(self):
        self.assertEqual(cs.accuracy_score(list("aab"), list("aaa")), 2 / 3)
        self.assertEqual(
            cs.confusion_matrix([2, 1, 1], [1, 1, None]), [[1, 0, 1], [1, 0, 0], [0, 0, 0]]
        )
        for predicted in [1, 2], ["1"], []:
            self.assertRaises(cs.CentroidsimError, cs.accuracy_score, ["1", "2"], predicted)

    def test_silhouette_by_hand(self):
        self.assertClose(cs.silhouette_score(column(0, 1, 5), [0, 0, 1]), (4 / 5 + 3 / 4) / 3)
        with self.refused("got 1"):
            cs.silhouette_score(column(0, 1, 5), [0, 0, 0])
