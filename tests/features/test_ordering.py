"""How a table is arranged, and what its categories and classes are called, change no prediction."""

from random import Random

import centroidsim as cs

from ..helpers import Case


def survey(count, seed):
    """Few values in each column, and as many rows of each class, so that ties are everywhere."""
    random = Random(seed)
    rows = [
        [
            random.choice("abc"),
            random.choice("uv"),
            random.randrange(4),
            random.randrange(4),
            "pqrs"[n % 4],
        ]
        for n in range(count)
    ]
    order = sorted(
        rows, key=lambda r: (r[0] == "a") + (r[2] == r[3]) + (r[4] < "r") + 1.5 * random.random()
    )
    return order, ["xyz"[3 * n // count] for n in range(count)]


def rearranged(row):
    """The new names are as long as the old, because their letters count towards `max_bytes`."""
    return [{"a": "n", "c": "_", "u": "w", "p": "t"}.get(cell, cell) for cell in row[::-1]]


class Arrangement(Case):
    def test_for_each_kind_of_model(self):
        (X, y), (queries, _), names = survey(180, 0), survey(150, 1), {"x": "z", "y": "x", "z": "y"}
        for params in (
            {},
            {"model": "knn"},
            {"n_neighbors": 2, "weights": "uniform"},
            {"model": "knn", "max_bytes": 300},
        ):
            with self.subTest(params):
                one = cs.AutoClassifier(**params).fit(X, y)
                other = cs.AutoClassifier(**params).fit(
                    map(rearranged, X[::-1]), map(names.get, y[::-1])
                )
                self.assertEqual(one.score_, other.score_)
                self.assertEqual(
                    [names[c] for c in one.predict(queries)],
                    other.predict(map(rearranged, queries)),
                )

    def test_for_amounts(self):
        (X, _), (queries, _) = survey(180, 0), survey(50, 1)
        one, other = (cs.AutoRegressor().fit(rows, range(180)) for rows in (X, map(rearranged, X)))
        self.assertClose(one.predict(queries), other.predict(map(rearranged, queries)), 1e-9)
