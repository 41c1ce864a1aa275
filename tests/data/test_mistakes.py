"""The mistakes that beginners make get a message that shows the right call."""

from pathlib import Path

import centroidsim as cs

from ..estimators.test_conformance import X, answers, for_every_model, models, y
from ..helpers import Case, run


class Mistakes(Case):
    @for_every_model
    def test_a_path_for_the_rows(self, model):
        for path in "iris.csv", Path("iris.csv"):
            with self.refused("read_csv('iris.csv')"):
                model.fit(path)

    @for_every_model
    def test_one_row_for_many_and_many_for_one(self, model):
        model.fit(X, y)
        with self.refused("predict([row])", "predict_one(row)"):
            answers(model, X[0])
        with self.refused("predict(rows)"):
            (model.predict_one if hasattr(model, "predict") else model.transform_one)(X[:2])

    @for_every_model
    def test_predicting_before_fitting(self, model):
        with self.refused("first call model.fit(X"):
            answers(model)

    @for_every_model
    def test_numbers_in_quotes(self, model):
        quoted = [list(map(str, row)) for row in X]
        if not isinstance(model, cs.OneHotEncoder):
            with self.refused("float(x) for x in"):
                model.fit(quoted, y)
            with self.refused("float(x) for x in"):
                answers(model.fit(X, y), quoted)

    def test_forgotten_brackets(self):
        with self.refused("NearestCentroid().fit"):
            cs.NearestCentroid.fit(X, y)

    def test_a_row_without_its_categories(self):
        penguins = cs.load_penguins()
        with self.refused("'island'", "with_categories()"):
            cs.NearestCentroid("gower").fit(penguins).predict_one(penguins.X[0])

    def test_no_labels(self):
        with self.refused("fit(X, y)"):
            cs.NearestCentroid().fit(X)


class Conveniences(Case):
    def test_the_sample_loaders_take_read_csvs_options(self):
        self.assertEqual(cs.load_iris(features=[2, 3]).X[0], [1.4, 0.2])
        self.assertEqual(set(cs.load_penguins(label="island").y), {"Biscoe", "Dream", "Torgersen"})

    def test_other_names_for_metrics(self):
        for name, distance in ("cityblock", 7), ("l1", 7), ("l2", 5):
            model = cs.NearestCentroid(name).fit([[0, 0]], ["a"])
            cs.save(model, path := self.folder() / "model.json")
            self.assertEqual(cs.load(path).distances([3, 4]), {"a": distance})

    def test_slices_and_passthrough(self):
        model = cs.make_pipeline("passthrough", cs.MinMaxScaler(), cs.NearestCentroid())
        model.fit([[0], [10]], ["a", "b"])
        self.assertEqual((len(model), model["minmaxscaler"]), (3, model[1]))
        self.assertEqual(
            (model[:1].transform([[4]]), model[:-1].transform([[4]])), ([[4]], [[0.4]])
        )
        self.assertEqual(model[-1:].predict([[0.6]]), ["b"])
        cs.save(model, path := self.folder() / "model.json")
        self.assertEqual(cs.load(path).distances([4]), {"a": 0.4, "b": 0.6})

    def test_the_seed_changes_the_folds_of_a_named_metric_too(self):
        fit = "fit", "sample:penguins", "--metric", "l2", "--model", "knn", "--format", "json"
        scores = {run(*fit, "--seed", n, "-o", self.folder() / "m.json")[1] for n in range(4)}
        self.assertGreater(len(scores), 1)

    def test_quiet_leaves_the_result_and_the_errors(self):
        command = "centroids", "sample:penguins"
        status, out, err = run(*command)
        self.assertTrue(err)
        self.assertEqual(run(*command, "--quiet"), (status, out, ""))
        self.assertIn("error: ", run(*command, "-q", "--label", "wingspan")[2])
        self.assertEqual(run(*command)[2], err)


class Slips(Case):
    def test_k_has_a_longer_name(self):
        for kind, name in (cs.KNeighborsClassifier, "n_neighbors"), (cs.KMeans, "n_clusters"):
            with self.refused(f"{name}=3", kind=TypeError):
                kind(k=3)

    def test_labels_before_rows(self):
        for model in models():
            if hasattr(model, "score") and not hasattr(model, "fit_predict"):
                for labels in y, list(map(str, y)):
                    with self.subTest(model), self.refused("X and y are swapped"):
                        model.fit(labels, X)

    def test_a_whole_row_for_a_model_of_the_numbers(self):
        penguins = cs.load_penguins()
        model = cs.NearestCentroid().fit(penguins.X, penguins.y)
        with self.refused("X has only the numbers"):
            model.predict_one(["Biscoe", 46.1, 13.2, 211, 4500, "female"])
