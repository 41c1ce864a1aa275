"""Every shortcut gives the same rows and floats as calling the metric on every row."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from random import Random
from unittest import mock

import centroidsim as cs
from centroidsim.features.catalog import resolve
from centroidsim.features.space import points_of
from centroidsim.search import kdtree, scan
from centroidsim.search.packed import batch, bins, bits, estimates, shortlist, terms
from centroidsim.workflows.preparing import without_encoding
from centroidsim.workflows.searching import table_matrix

from ..helpers import Case

PACKED = ("euclidean", "manhattan", "cosine", "angle")
SHAPES = {
    "normal": lambda random, row, at: random.gauss(0, 1),
    "ties": lambda random, row, at: random.randint(1, 3),
    "duplicates": lambda random, row, at: Random(row % 17 * 100 + at).random(),
    "constant columns": lambda random, row, at: 7.5 if at % 2 else random.random(),
    "offset": lambda random, row, at: 1e12 + random.uniform(0, 50),
    "scales": lambda random, row, at: random.gauss(0, 1) * 1000.0 ** (at % 4 - 1),
    "outliers": lambda random, row, at: random.gauss(0, 1) * (1e7 if row % 97 == 5 else 1),
    "heavy tails": lambda random, row, at: random.lognormvariate(0, 3),
    "tight clumps": lambda random, row, at: Random(row % 3 + at).random() + random.random() / 2000,
    "gap markers": lambda random, row, at: -9999 if random.random() < 0.02 else random.gauss(0, 1),
    "huge": lambda random, row, at: random.gauss(0, 1e200),
    "tiny": lambda random, row, at: random.gauss(0, 1e-200),
}


def table(shape, count, width, seed=0):
    random = Random(seed)
    return [[float(SHAPES[shape](random, r, at)) for at in range(width)] for r in range(count)]


def queries_for(shape, rows, seed):
    fresh = table(shape, 6, len(rows[0]), seed + 1)
    far = [[x * factor for x in row] for row, factor in zip(fresh, (-3, 40, 1e5, 1e16))]
    return [rows[0], rows[5], *fresh[3:], *far]


def oracle(metric, rows, query):
    formula = resolve(metric).formula
    hits = sorted((formula(query, row), at) for at, row in enumerate(rows))
    return [(at, distance) for distance, at in hits]


def search_mistakes(metric, method, shape, count, width, seed):
    rows = table(shape, count, width, seed)
    index = cs.NeighborIndex(rows, metric, method=method)
    for query in queries_for(shape, rows, seed):
        expected = oracle(metric, rows, query)
        for k in 1, 7:
            radius = expected[k][1]
            if index.nearest(query, k) != expected[:k]:
                yield "nearest", query
            if index.within(query, radius) != [hit for hit in expected if hit[1] <= radius]:
                yield "within", query


def batch_mistakes(metric, shape, width, classes, seed):
    rows = table(shape, 260, width, seed)
    centers = table(shape, classes, width, seed + 1) + queries_for(shape, rows, seed)[: seed % 9]
    # Rows halfway between two centres are the near-ties that the margin exists for.
    pairs = itertools.islice(itertools.combinations(centers, 2), 40)
    rows += [half for a, b in pairs if any(half := [x / 2 + y / 2 for x, y in zip(a, b)])]
    model = cs.NearestCentroid(metric).fit(centers, range(len(centers)))
    expected = [oracle(metric, centers, row)[0][0] for row in rows]
    return [row for row, a, b in zip(rows, model.predict(rows), expected) if a != b]


class Search(Case):
    def test_packed_scan(self):
        for seed, (metric, shape) in enumerate(itertools.product(PACKED, SHAPES)):
            with self.subTest(metric=metric, shape=shape):
                width = (3, 9, 35)[seed % 3]
                self.assertFalse(list(search_mistakes(metric, "auto", shape, 301, width, seed)))

    def test_tree_and_scan(self):
        metrics = "euclidean", "manhattan", "chebyshev", "minkowski:3"
        for seed, case in enumerate(itertools.product(metrics, ("kdtree", "scan"), SHAPES)):
            with self.subTest(case=case):
                self.assertFalse(list(search_mistakes(*case, 150, 1 + seed % 4, seed)))

    def test_bits(self):
        random = Random(0)
        for metric, width, share in itertools.product(
            ("hamming", "jaccard"), (1, 6, 70), (0.05, 0.5)
        ):
            rows = [[float(random.random() < share) for _ in range(width)] for _ in range(300)]
            index = cs.NeighborIndex(rows[5:], metric)
            self.assertTrue(width < 70 or isinstance(index._finder._finder, bits.BitScan))
            for query in [*rows[:5], [0.0] * width, [1.0] * width]:
                expected = oracle(metric, rows[5:], query)
                self.assertEqual(index.nearest(query, 9), expected[:9])
                self.assertEqual(index.within(query, 0.5), [h for h in expected if h[1] <= 0.5])

    def test_hamming_index_of_bits_takes_any_query(self):
        rows = [[at % 2, at % 3 % 2] for at in range(100)]
        expected = oracle("hamming", rows, [1, "x"])
        self.assertEqual(cs.NeighborIndex(rows, "hamming").nearest([1, "x"], 40), expected[:40])

    def test_very_wide_rows(self):
        rows = table("normal", 130, 4200)
        self.assertEqual(
            cs.NeighborIndex(rows).nearest(rows[3], 2), oracle("euclidean", rows, rows[3])[:2]
        )

    def test_thousands_of_neighbours(self):
        for shape in "normal", "ties":
            rows = table(shape, 2500, 3)
            for ordered in rows, sorted(rows):
                self.assertEqual(
                    cs.NeighborIndex(ordered).nearest([1, 1, 1], 700),
                    oracle("euclidean", ordered, [1, 1, 1])[:700],
                )

    def test_threads(self):
        rows, asked = table("normal", 400, 8), table("normal", 60, 8, seed=1)
        for method in "auto", "kdtree", "scan":
            index = cs.NeighborIndex(rows, method=method)
            with ThreadPoolExecutor(4) as pool:
                found = list(pool.map(index.nearest, asked))
            self.assertEqual(found, [oracle("euclidean", rows, query)[:1] for query in asked])


class Batches(Case):
    def test_nearest_centre(self):
        for seed, (metric, shape) in enumerate(itertools.product(PACKED, SHAPES)):
            with self.subTest(metric=metric, shape=shape):
                width, classes = ((2, 40), (5, 1), (4, 3), (18, 9))[seed % 4]
                self.assertFalse(batch_mistakes(metric, shape, width, classes, seed))

    def test_several_blocks(self):
        rows, centers = table("outliers", 9000, 3), table("normal", 4, 3, seed=1)
        for metric in "euclidean", "manhattan":
            model = cs.NearestCentroid(metric).fit(centers, range(4))
            self.assertEqual(model.predict(rows), [oracle(metric, centers, r)[0][0] for r in rows])

    def test_matrices(self):
        for metric, shape in itertools.product((*PACKED, "chebyshev", "hamming"), SHAPES):
            rows, formula = (
                table(shape, 40, 35 if shape == "normal" else 3),
                resolve(metric).formula,
            )
            expected = [[formula(a, b) for b in rows] for a in rows]
            self.assertEqual(cs.pairwise_distances(rows, metric=metric), expected)
            self.assertEqual(cs.pairwise_distances(rows[:20], rows, metric=metric), expected[:20])


class RememberedTerms(Case):
    def mistakes(self, rows, metric, queries, bins):
        finder = terms.TermScan(scan.Scan(rows, metric), bins, 5)
        for query in queries:
            hits = sorted((metric.formula(query, row), at) for at, row in enumerate(rows))
            for k in 1, 7:
                expected = [hit for hit in hits if hit[0] <= hits[k - 1][0] * (1 + 1e-10)]
                if finder.nearest_with_ties(query, k) != expected:
                    yield "nearest", query
                if sorted(finder.within(query, expected[-1][0])) != expected:
                    yield "within", query

    def test_numbers(self):
        shapes = [shape for shape in SHAPES if shape not in ("huge", "tiny")]
        for seed, (metric, shape) in enumerate(
            itertools.product((cs.euclidean, cs.manhattan), shapes * 2)
        ):
            with self.subTest(metric=metric, shape=shape):
                width, bins = ((1, 128), (4, 8), (20, 64))[seed % 3]
                rows = table(shape, 400, width, seed)
                asked = [
                    *queries_for(shape, rows, seed),
                    *table(shape, 8, width, seed + 2),
                    [1e300] * width,
                ]
                self.assertFalse(list(self.mistakes(rows, metric, asked, bins)))

    def test_categories(self):
        random = Random(0)
        rows = [
            [random.gauss(0, 1), f"c{random.randrange(300)}", random.choice("ab")]
            for _ in range(900)
        ]
        for name in "standardized", "manhattan on one-hot", "hamming":
            space, _, points = points_of(rows, name)
            asked = [*points[:15], space.point([9, "new", "a"])]
            self.assertFalse(list(self.mistakes(points[8:], space.metric, asked, 64)), name)

    def test_a_batch_measures_few_rows_even_with_gap_markers(self):
        for shape in "normal", "gap markers", "heavy tails":
            rows, asked = table(shape, 2000, 10), table(shape, 600, 10, seed=1)
            model = cs.KNeighborsClassifier(1).fit(rows, range(2000))
            counts = TheTestsBite.measured(self, lambda: model.predict(asked))
            self.assertLess(sum(counts) / 600, 80, shape)
            self.assertEqual(
                model.predict(asked[:20]), [oracle("euclidean", rows, q)[0][0] for q in asked[:20]]
            )

    def test_it_fails_if_a_bound_is_too_high(self):
        real = bins.NumberBins.bounds
        with mock.patch.object(
            bins.NumberBins, "bounds", lambda *args: [2 * b for b in real(*args)]
        ):
            rows = table("normal", 400, 6)
            self.assertTrue(list(self.mistakes(rows, cs.euclidean, rows[:20], 64)))

    def test_many_categories_need_no_one_hot_columns(self):
        rows = [[n % 7 + 0.5, f"c{n % 150}"] for n in range(170)]
        for metric in "euclidean", "manhattan":
            expected = cs.pairwise_distances(cs.OneHotEncoder().fit_transform(rows), metric=metric)
            self.assertEqual(table_matrix(cs.Dataset(rows), metric=metric), expected)
            self.assertEqual(without_encoding(cs.Dataset(rows), metric), f"{metric} on one-hot")


class DenseClusters(Case):
    def test_cells_change_no_label(self):
        for seed, (metric, shape) in enumerate(
            itertools.product(
                ("euclidean", "manhattan", "cosine"), ("normal", "ties", "duplicates", "offset")
            )
        ):
            rows = table(shape, 500, 2, seed)
            eps = cs.suggest_eps(rows, metric=metric) * (1, 0.5, 2)[seed % 3]
            own = cs.DBSCAN(eps, min_samples=9, metric=resolve(metric).formula).fit(
                rows[:300] + rows
            )
            ours = cs.DBSCAN(eps, min_samples=9, metric=metric).fit(rows[:300] + rows)
            self.assertEqual(
                (ours.labels_, ours.core_sample_indices_), (own.labels_, own.core_sample_indices_)
            )

    def test_cells_that_just_reach_each_other_or_just_do_not(self):
        left = [[n / 100, n / 100] for n in range(20)]
        for gap, count in (0.5, 1), (0.5 + 1e-9, 2):
            rows = [*left, [0.25, 0], *([0.25 + gap + x, -y] for x, y in left)]
            self.assertEqual(len(set(cs.DBSCAN(0.5).fit_predict(rows))), count)

    def test_dense_rows_are_not_searched_one_by_one(self):
        rows = table("normal", 6000, 2)
        self.assertLess(sum(TheTestsBite.measured(self, lambda: cs.DBSCAN(1).fit(rows))), 6000 * 15)


class TheTestsBite(Case):
    """The cases above reach the fast paths, and would catch a missing margin."""

    def measured(self, job):
        counts, real = [], scan.chosen
        spy = lambda items, among: counts.append(len(among or items)) or real(items, among)  # noqa: E731
        with mock.patch.object(scan, "chosen", spy):
            job()
        return counts

    def test_shortlists_are_short(self):
        for metric, shape in itertools.product(PACKED, ("normal", "outliers", "constant columns")):
            rows = table(shape, 301, 9)
            index = cs.NeighborIndex(rows, metric)
            self.assertIsInstance(index._finder._finder, shortlist.PackedScan)
            self.assertLess(max(self.measured(lambda: index.nearest(rows[0], 3))), 30)

    def test_far_queries_and_offsets_stay_on_the_fast_path(self):
        for shape, query in ("normal", [40.0] * 9), ("offset", [1e12] * 9):
            for metric in "euclidean", "manhattan":
                index = cs.NeighborIndex(table(shape, 301, 9), metric)
                self.assertLess(max(self.measured(lambda: index.nearest(query))), 30)

    def test_copies_are_measured_once(self):
        rows = table("duplicates", 301, 9)
        index = cs.NeighborIndex(rows)
        self.assertEqual(self.measured(lambda: index.nearest(rows[0], 40)), [17])
        self.assertEqual(index.nearest(rows[0], 301), oracle("euclidean", rows, rows[0]))

    def test_few_columns_get_a_tree(self):
        self.assertIsInstance(
            cs.NeighborIndex(table("normal", 3000, 2))._finder._finder, kdtree.KDTree
        )

    def test_search_fails_without_its_margin(self):
        def without(scores, base, error, scale, power):
            return estimates.Estimate(scores, base, 0.0, scale, power)

        with mock.patch.object(shortlist, "Estimate", without):
            for metric in PACKED:
                runs = (search_mistakes(metric, "auto", shape, 301, 9, 0) for shape in SHAPES)
                self.assertTrue(any(map(list, runs)), metric)

    def test_batch_fails_without_its_margin(self):
        real = batch.Batch._winners

        def without(judge, block, scores, *rest):
            return real(judge, block, scores._replace(margin=0), *rest)

        with mock.patch.object(batch.Batch, "_winners", without):
            for metric in PACKED:
                self.assertTrue(batch_mistakes(metric, "tight clumps", 4, 9, 0))
