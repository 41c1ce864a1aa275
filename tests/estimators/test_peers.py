"""Our answers beside SciPy's and scikit-learn's, and our models on other libraries' tables."""

from random import Random

import centroidsim as cs

from ..helpers import ROOT, Case, need, python, shared_data


def random_rows(count, width, seed=0):
    random = Random(seed)
    return [[random.gauss(3 * (row % 3), 1.5) for _ in range(width)] for row in range(count)]


class SameAnswers(Case):
    def test_metrics(self):
        cdist = need("scipy.spatial.distance").cdist
        rows = random_rows(40, 9)
        bits = [[x > 3 for x in row] for row in rows]
        for ours, data, expected in (
            ("euclidean", rows, cdist(rows, rows)),
            ("manhattan", rows, cdist(rows, rows, "cityblock")),
            ("chebyshev", rows, cdist(rows, rows, "chebyshev")),
            ("minkowski:3", rows, cdist(rows, rows, "minkowski", p=3)),
            ("cosine", rows, cdist(rows, rows, "cosine")),
            ("hamming", bits, cdist(bits, bits, "hamming") * 9),
            ("jaccard", bits, cdist(bits, bits, "jaccard")),
        ):
            self.assertClose(cs.pairwise_distances(data, metric=ours), expected, absolute=1e-14)

    def test_cosine_matrix(self):
        rows = cs.load_penguins().X
        expected = 1 - need("sklearn.metrics.pairwise").cosine_distances(rows)
        self.assertClose(cs.similarity_matrix(rows), expected)

    def test_pendigits(self):
        theirs = need("sklearn.neighbors").NearestCentroid
        train, test = (cs.read_csv(shared_data("real", f"pendigits.{e}")) for e in ("tra", "tes"))
        for metric, center in ("euclidean", "auto"), ("manhattan", "median"):
            expected = theirs(metric).fit(train.X, train.y).predict(test.X).tolist()
            self.assertEqual(
                cs.NearestCentroid(metric, center=center).fit(train).predict(test), expected
            )

    def test_knn_shares(self):
        X, y, asked = random_rows(300, 6), [0, 1, 2] * 100, random_rows(50, 6, seed=1)
        for weights in "uniform", "distance":
            theirs = need("sklearn.neighbors").KNeighborsClassifier(weights=weights).fit(X, y)
            ours = cs.KNeighborsClassifier(weights=weights).fit(X, y)
            self.assertClose(ours.predict_proba(asked), theirs.predict_proba(asked), rel=1e-9)

    def test_clusters(self):
        cluster, silhouette = need("sklearn.cluster"), need("sklearn.metrics").silhouette_score
        for seed in range(6):
            X = random_rows(400, 2 + seed, seed)
            theirs, ours = (
                cluster.KMeans(5, init=X[:5], tol=0).fit(X),
                cs.KMeans(5, init=X[:5]).fit(X),
            )
            self.assertEqual(
                (ours.labels_, ours.n_iter_), (theirs.labels_.tolist(), theirs.n_iter_)
            )
            self.assertClose(ours.inertia_, theirs.inertia_)
            self.assertClose(
                cs.silhouette_score(X, ours.labels_), silhouette(X, ours.labels_), 1e-7
            )
            theirs, ours = (kind(0.4 + 0.35 * seed).fit(X) for kind in (cluster.DBSCAN, cs.DBSCAN))
            cores = ours.core_sample_indices_
            self.assertEqual(cores, theirs.core_sample_indices_.tolist())
            self.assertEqual([ours.labels_[row] for row in cores], theirs.labels_[cores].tolist())
            self.assertEqual([n < 0 for n in ours.labels_], (theirs.labels_ < 0).tolist())

    def test_scalers(self):
        X = random_rows(50, 4)
        for name in "MinMaxScaler", "StandardScaler":
            expected = getattr(need("sklearn.preprocessing"), name)().fit_transform(X)
            self.assertClose(getattr(cs, name)().fit_transform(X), expected, absolute=1e-13)


class TheirTypes(Case):
    def test_small_integers_do_not_wrap(self):
        numpy = need("numpy")
        rows = numpy.array([[10], [30]], dtype="uint8")
        for given in rows, list(rows), [list(row) for row in rows]:
            self.assertEqual(cs.euclidean(*given), 20)
            self.assertEqual(cs.pairwise_distances(given)[0], [0, 20])
            model = cs.NearestCentroid().fit(given, numpy.array([7, 8]))
            self.assertEqual(repr(model.distances(given[0])), "{7: 0.0, 8: 20.0}")

    def test_data_frames(self):
        pandas = need("pandas")
        frame = pandas.DataFrame({"w": [1, 9], "h": [9, 1], "kind": ["tall", "wide"]})
        model = cs.NearestCentroid().fit(frame[["w", "h"]], frame["kind"])
        swapped = frame[["kind", "h", "w"]]
        self.assertEqual(model.predict(swapped).tolist(), ["tall", "wide"])
        self.assertEqual(model.predict_one(swapped.iloc[1]), "wide")
        self.assertEqual(model.predict_one(swapped.iloc[[1]]), "wide")
        with self.refused("predict(rows)"):
            model.predict_one(swapped)
        for kind in "Int64", float:
            holed = pandas.DataFrame({"w": [None, None], "h": [8, 2]}, dtype=kind)
            self.assertEqual(list(model.predict(holed)), ["tall", "wide"])
        self.assertEqual(list(model.predict(holed.to_numpy())), ["tall", "wide"])

    def test_other_tables_are_read_by_rows(self):
        columns = {"a": [1, 2, 3], "b": [4.0, None, 6.0], "c": [7, 8, 9]}
        for table in need("polars").DataFrame(columns), need("pyarrow").table(columns):
            data = cs.Dataset(table, table["a"])
            self.assertEqual(data.X, [[1, 4, 7], [2, None, 8], [3, 6, 9]])
            self.assertEqual((data.feature_names, data.y), (["a", "b", "c"], [1, 2, 3]))

    def test_names_are_not_lost(self):
        frame = need("pandas").DataFrame({"w": [1, 2, 8, 9], 2020: [9, 8, 2, 1]})
        train, _, labels, _ = cs.train_test_split(frame, list("ttww"))
        model = cs.NearestCentroid().fit(train, labels)
        self.assertEqual(list(model.predict(frame[[2020, "w"]])), list("ttww"))


class Dask(Case):
    def test_merged_parts_equal_one_fit_and_a_saved_model_predicts_partitions(self):
        need("dask.distributed")
        done = python(ROOT / "examples" / "dask_merge.py")
        self.assertEqual(done.stdout.count("equal to a single fit: True"), 3, done.stderr)
        self.assertIn("333 rows predicted in 4 partitions, as on one machine: True", done.stdout)
