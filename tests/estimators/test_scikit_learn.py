"""Our models inside scikit-learn."""

import re
import warnings

import centroidsim as cs

from ..helpers import ROOT, Case, need
from .test_conformance import models

CLASSIFIERS = [
    cs.NearestCentroid(),
    cs.KNeighborsClassifier(),
    cs.MahalanobisCentroid(),
    cs.AutoClassifier(model="centroid"),
]


class Inside(Case):
    def setUp(self):
        self.numpy, self.pandas = need("numpy"), need("pandas")
        self.selection, self.pipeline = need("sklearn.model_selection"), need("sklearn.pipeline")
        iris = cs.load_iris()
        self.frame, self.names = self.pandas.DataFrame(iris.X, columns=list("abcd")), iris.y
        self.X, self.y = self.frame.to_numpy()[50:], self.numpy.repeat([0, 1], 50)
        strict = warnings.catch_warnings()
        strict.__enter__()
        self.addCleanup(strict.__exit__, None, None, None)
        warnings.simplefilter("error")

    def scores(self, model, X, y, scoring=None):
        return self.selection.cross_val_score(
            model, X, y, cv=3, scoring=scoring, error_score="raise"
        )

    def test_clone_pipeline_and_searches(self):
        theirs = need("sklearn.preprocessing").StandardScaler
        for model in (
            cs.NearestCentroid(cs.minkowski(3)),
            self.pipeline.make_pipeline(cs.MinMaxScaler(), cs.KNeighborsClassifier()),
            self.pipeline.make_pipeline(
                cs.StandardScaler(), need("sklearn.neighbors").NearestCentroid()
            ),
            cs.make_pipeline(theirs(), cs.MinMaxScaler(), cs.NearestCentroid()),
        ):
            for X, scoring in (self.frame, None), (self.frame.to_numpy(), "f1_macro"):
                self.assertGreater(self.scores(model, X, self.names, scoring).mean(), 0.8, model)
        model = cs.make_pipeline(cs.StandardScaler(), cs.NearestCentroid())
        grid = {
            "nearestcentroid__metric": ["l2", "cosine"],
            "standardscaler": [cs.StandardScaler(), "passthrough"],
        }
        search = self.selection.GridSearchCV(model, grid).fit(self.frame, self.names)
        self.assertEqual(list(search.best_params_.values()), ["cosine", "passthrough"])

    def test_scorers_give_what_they_give_for_scikit_learns_own_model(self):
        theirs = need("sklearn.neighbors").NearestCentroid()
        for scoring in "f1", "precision", "recall":
            expected = self.scores(theirs, self.X, self.y, scoring)
            for X, y in (self.X, self.y), (self.X.tolist(), self.y.tolist()):
                self.assertClose(self.scores(cs.NearestCentroid(), X, y, scoring), expected)
        for model in [*CLASSIFIERS, *(cs.make_pipeline(cs.MinMaxScaler(), m) for m in CLASSIFIERS)]:
            self.assertGreater(self.scores(model, self.X, self.y, "roc_auc").mean(), 0.9, model)

    def test_calibration_stacking_and_bagging(self):
        ensemble, calibrated = (
            need("sklearn.ensemble"),
            need("sklearn.calibration").CalibratedClassifierCV,
        )
        named = [(f"model{at}", model) for at, model in enumerate(CLASSIFIERS)]
        for model in (
            *map(calibrated, CLASSIFIERS),
            ensemble.StackingClassifier(named),
            ensemble.VotingClassifier(named[1:], voting="soft"),
            ensemble.BaggingClassifier(cs.MahalanobisCentroid(), random_state=0),
            ensemble.AdaBoostClassifier(cs.NearestCentroid(), random_state=0),
        ):
            for X, y in (self.X, self.y), (self.frame, self.names):
                self.assertGreater(model.fit(X[::2], y[::2]).score(X[1::2], y[1::2]), 0.8, model)

    def test_a_column_transformer(self):
        frame = self.pandas.DataFrame({"size": [1, 3, None], "colour": ["red", "blue", "red"]})
        parts = (cs.MinMaxScaler(), ["size"]), (cs.OneHotEncoder(), ["colour"])
        both = need("sklearn.compose").make_column_transformer(
            *parts, verbose_feature_names_out=False
        )
        self.numpy.testing.assert_equal(
            both.fit_transform(frame), [[0, 0, 1], [1, 1, 0], [self.numpy.nan, 0, 1]]
        )
        self.assertEqual(list(both.get_feature_names_out()), ["size", "colour_blue", "colour_red"])

    def test_arrays_give_arrays_and_lists_give_lists(self):
        methods = (
            "predict predict_proba decision_function score_samples transform inverse_transform"
        )
        for model in models():
            for X, kind in (
                (self.X, self.numpy.ndarray),
                (self.frame[50:], self.numpy.ndarray),
                (self.X.tolist(), list),
            ):
                model.fit(X, self.y.tolist())
                found = [
                    getattr(model, name)(X) for name in methods.split() if hasattr(model, name)
                ]
                found += [
                    getattr(model, n)(X)
                    for n in ("fit_predict", "fit_transform")
                    if hasattr(model, n)
                ]
                found += [getattr(model, n) for n in ("classes_", "labels_") if hasattr(model, n)]
                self.assertTrue(all(isinstance(result, kind) for result in found), model)

    def test_labels_and_gaps_keep_their_meaning_in_an_array(self):
        rows = self.numpy.array([[0.0], [9.0], [self.numpy.nan]])
        model = cs.NearestCentroid().fit(rows[:2], [1, "one"])
        self.assertEqual(model.predict(rows).tolist(), [1, "one", None])
        amounts = cs.KNeighborsRegressor(1).fit(rows[:2], [2, 3]).predict(rows)
        self.numpy.testing.assert_equal(amounts, [2, 3, self.numpy.nan])

    def test_check_estimator(self):
        check = need("sklearn.utils.estimator_checks").check_estimator
        warnings.simplefilter("ignore")
        results = [result for model in models() for result in check(model, on_fail=None)]
        failed = {result["check_name"] for result in results if result["status"] == "failed"}
        page = (ROOT / "docs" / "libraries.md").read_text(encoding="utf-8")
        self.assertEqual(failed - set(re.findall(r"`(check_\w+)`", page)), set())
        self.assertGreater(sum(r["status"] == "passed" for r in results), 0.85 * len(results))

    def test_a_plain_grid_search_of_k_means(self):
        theirs, search = (
            need("sklearn.cluster").KMeans,
            need("sklearn.model_selection").GridSearchCV,
        )
        X, starts, weights = self.X, self.X[[0, 40, 80]], self.X[:, 0]
        ours, peer = cs.KMeans(3, init=starts).fit(X), theirs(3, init=starts, tol=0).fit(X)
        self.assertClose(
            ours.score(X, sample_weight=weights), peer.score(X, sample_weight=weights), 1e-9
        )
        self.assertEqual(
            search(cs.KMeans(2), {"n_clusters": [1, 4]}).fit(X).best_params_, {"n_clusters": 4}
        )

    def test_a_random_state_for_a_seed(self):
        state = self.numpy.random.RandomState
        one, same, other = (
            cs.train_test_split(self.X, self.y, random_state=state(n))[2] for n in (0, 0, 1)
        )
        self.assertTrue(list(one) == list(same) != list(other))
        for model in cs.KMeans(3, random_state=state(0)), cs.AutoClassifier(random_state=state(0)):
            cs.save(model.fit(self.X, self.y), path := self.folder() / "model.json")
            self.assertEqual(cs.load(path).predict(self.X).tolist(), model.predict(self.X).tolist())

    def test_a_frame_of_one_column_as_labels(self):
        X = [[n] for n in range(8)]
        for frame in need("pandas").DataFrame, need("polars").DataFrame, need("pyarrow").table:
            for model, y in (
                (cs.KNeighborsClassifier(1), list("aaaabbbb")),
                (cs.KNeighborsRegressor(1), [n / 2 for n in range(8)]),
            ):
                self.assertEqual(model.fit(X, frame({"y": y})).predict(X), y)
                self.assertEqual(
                    cs.make_pipeline(cs.MinMaxScaler(), model)
                    .fit(X, frame({"y": y}))
                    .score(X, frame({"y": y})),
                    1,
                )
