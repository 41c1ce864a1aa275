import centroidsim as cs

from .helpers import Case, column


class Matrices(Case):
    def test_asymmetric_metric(self):
        matrix = cs.pairwise_distances(column(1, 4), metric=lambda a, b: max(b[0] - a[0], 0))
        self.assertEqual(matrix, [[0, 3], [0, 0]])

    def test_bit_matrices_hold_the_metrics_own_floats(self):
        rows = [[n >> bit & 1 for bit in range(6)] for n in range(64)]
        for metric in cs.hamming, cs.jaccard:
            expected = [[metric(a, b) for b in rows] for a in rows]
            self.assertEqual(cs.pairwise_distances(rows, metric=metric), expected)

    def test_a_huge_matrix_is_refused_before_any_measuring(self):
        with self.refused("6,001 x 6,001", "limit"):
            cs.similarity_matrix([[1]] * 6001, metric=lambda a, b: self.fail())
