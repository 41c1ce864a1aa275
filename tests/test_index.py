import centroidsim as cs

from .helpers import Case, column

METHODS = "auto", "scan", "kdtree"


class Neighbors(Case):
    def test_equal_distances_go_to_the_first_row(self):
        for method in METHODS:
            found = cs.NeighborIndex(column(1, -1, 5, -5), method=method).nearest([0], 3)
            self.assertEqual([(n.row, n.distance) for n in found], [(0, 1), (1, 1), (2, 5)])

    def test_duplicates(self):
        index = cs.NeighborIndex([[1, 2]] * 50_000, method="kdtree")
        self.assertEqual(index.nearest([1, 2], 2), [(0, 0), (1, 0)])
        self.assertEqual(index.nearest_to_row(9), [(0, 0)])
        for method in METHODS:
            self.assertEqual(
                cs.NeighborIndex(column(4, 4, 9), method=method).nearest_to_row(1), [(0, 0)]
            )

    def test_radius_edge(self):
        for method in METHODS:
            index = cs.NeighborIndex([[2, 3], [9, 9]], method=method)
            found = index.nearest([0, 0])
            self.assertEqual(index.within([0, 0], found[0].distance), found)

    def test_a_users_metric_is_trusted_for_nothing(self):
        def squared(a, b):
            return (a[0] - b[0]) ** 2

        self.assertEqual(cs.NeighborIndex(column(-10, -1, 2, 3), squared).nearest([0]), [(1, 1)])
        for metric in squared, "cosine":
            with self.refused("KD-tree"):
                cs.NeighborIndex(column(1), metric, method="kdtree")

    def test_bad_arguments(self):
        index = cs.NeighborIndex(column(1, 2))
        for k in 0, 3:
            with self.refused(f"got {k}", "to 2"):
                index.nearest([0], k)
        with self.refused("no row 2"):
            index.nearest_to_row(2)
        with self.refused("radius"):
            index.within([0], float("nan"))
        with self.refused("2 values"):
            index.nearest([0, 0])
