"""What every exported model must do. Models are found, not listed.

Only WindowFeatures is exempt, since it takes recordings in place of rows.
"""

import copy
import inspect
import math
import pickle
from random import Random

import centroidsim as cs
from centroidsim.estimators.base import Estimator, clone

from ..helpers import Case

REQUIRED = {"n_clusters": 3, "eps": 0.6}
IRIS = cs.load_iris()
# Labels that are numbers suit the regressors too.
X, y = IRIS.X, [n // 50 for n in range(150)]
BAD = [[], [[]], [[1, 2, 3, 4], [1, 2]], [[1, 2, 3, math.nan]], [[math.inf] * 4], None, 5]


def models():
    for name in cs.__all__:
        kind = getattr(cs, name)
        if kind is cs.Pipeline:
            yield cs.make_pipeline(
                cs.StandardScaler(), cs.OneHotEncoder(), cs.KNeighborsClassifier()
            )
        elif isinstance(kind, type) and issubclass(kind, Estimator) and name != "WindowFeatures":
            parameters = inspect.signature(kind).parameters
            yield kind(**{key: value for key, value in REQUIRED.items() if key in parameters})


def reduced_models():
    """These bytes are too few for the usual candidates, so a reduced model is chosen."""
    return cs.AutoClassifier(model="knn", max_bytes=150), cs.AutoRegressor(max_bytes=150)


def verb(model):
    return "predict" if hasattr(model, "predict") else "transform"


def answers(model, rows=X):
    return getattr(model, verb(model))(rows)


def for_every_model(check):
    def test(case):
        for model in [*models(), *reduced_models()]:
            with case.subTest(model=model):
                check(case, model)

    return test


class Conformance(Case):
    def test_all_are_found(self):
        self.assertEqual(len(list(models())), 13)
        for model in reduced_models():
            self.assertRegex(model.fit(X, y).description_, "average|a trend on")

    @for_every_model
    def test_input_is_neither_changed_nor_kept(self, model):
        rows, labels = copy.deepcopy(X), list(y)
        self.assertIs(model.fit(rows, labels), model)
        before = answers(model, rows)
        self.assertEqual((rows, labels), (X, y))
        for row in rows:
            row[:] = [0, 0, 0, 0]
        labels.reverse()
        self.assertEqual(answers(model), before)
        self.assertEqual(before, answers(clone(model).fit(X, y)))

    @for_every_model
    def test_batch_equals_single(self, model):
        one = getattr(model.fit(X, y), verb(model) + "_one")
        self.assertEqual(answers(model), list(map(one, X)))

    @for_every_model
    def test_no_row_is_lost_to_a_gap(self, model):
        rows = [
            [None if (n + at) % 7 == 0 else x for at, x in enumerate(r)] for n, r in enumerate(X)
        ]
        found, one = answers(model.fit(rows, y), rows), getattr(model, verb(model) + "_one")
        self.assertEqual(found, list(map(one, rows)))
        self.assertNotIn(None, found)
        self.assertIn(one([None] * 4), (None, [None] * 4))
        path = self.folder() / "model.json"
        cs.save(model, path)
        self.assertEqual(answers(cs.load(path), rows), found)

    @for_every_model
    def test_the_order_of_the_rows_has_no_say(self, model):
        rounded = [[round(x) for x in row] for row in X]
        order = Random(0).sample(range(150), 150)
        found = answers(clone(model).fit(rounded, y))
        again = answers(model.fit([rounded[n] for n in order], [y[n] for n in order]))
        if isinstance(model, cs.DBSCAN):
            # Its clusters are numbered in the order in which they are met.
            self.assertEqual(len(set(zip(found, again))), len(set(found)))
        else:
            self.assertEqual(found, again)

    @for_every_model
    def test_any_iterable_of_rows(self, model):
        expected = answers(clone(model).fit(X, y))
        self.assertEqual(answers(model.fit(map(tuple, X), iter(y)), map(iter, X)), expected)
        model.fit([dict(zip("abcd", row)) for row in X], y)
        self.assertEqual(model.feature_names_in_, list("abcd"))
        self.assertEqual(answers(model, [dict(zip("DCBA", row[::-1])) for row in X]), expected)

    @for_every_model
    def test_refit_forgets(self, model):
        expected = answers(clone(model).fit(X, y))
        model.fit(cs.load_penguins().select([0, 1]), [n % 4 for n in range(333)])
        self.assertEqual(answers(model.fit(X, y)), expected)
        self.assertIsNone(model.feature_names_in_)

    @for_every_model
    def test_bad_input_is_refused_and_changes_nothing(self, model):
        with self.refused("not fitted"):
            answers(model)
        before = answers(model.fit(X, y))
        for bad in [*BAD, [[1, 2, 3, 4], [1, 2, 3, "x"]]]:
            labels = [7] * len(bad) if isinstance(bad, list) else None
            for method in {"fit", "partial_fit"}.intersection(dir(model)):
                self.assertRaises(cs.CentroidsimError, getattr(model, method), bad, labels)
        for bad in [*BAD, [[1, 2]]]:
            self.assertRaises(cs.CentroidsimError, answers, model, bad)
        self.assertEqual(answers(model), before)

    @for_every_model
    def test_bad_parameters_are_refused_at_fit(self, model):
        self.assertRaises(cs.CentroidsimError, model.set_params, colour="red")
        before = answers(model.fit(X, y))
        for name, value in model.get_params().items():
            if name != "steps" and not isinstance(value, Estimator):
                self.assertIn(name.rpartition("__")[2], repr(model))
                self.assertRaises(
                    cs.CentroidsimError, model.set_params(**{name: "?"}).fit, X[::2], y[::2]
                )
                self.assertEqual(answers(model.set_params(**{name: value})), before)

    @for_every_model
    def test_pickling_and_saving(self, model):
        path = self.folder() / "model.json"
        cs.save(model.fit(IRIS, y), path)
        for twin in pickle.loads(pickle.dumps(model)), copy.deepcopy(model), cs.load(path):
            self.assertEqual((answers(twin), repr(twin)), (answers(model), repr(model)))
            for name in dir(model):
                if name.endswith("_") and not name.startswith("_") and name != "best_":
                    self.assertEqual(repr(getattr(twin, name)), repr(getattr(model, name)))

    @for_every_model
    def test_a_users_metric_works(self, model):
        if "metric" in model.get_params():
            expected = answers(clone(model).set_params(metric="chebyshev").fit(X[::3], y[::3]))
            model.set_params(metric=lambda a, b: max(abs(p - q) for p, q in zip(a, b)))
            self.assertEqual(answers(model.fit(X[::3], y[::3])), expected)
