"""k nearest neighbours: the nearest training rows vote."""

from __future__ import annotations

from math import fsum
from typing import Any

from ..data.cells import ANY, Row
from ..data.checks import check_table, labels_for
from ..data.columns import Columns
from ..data.labels import in_order
from ..errors import CentroidsimError, check_choice, check_count
from ..metrics import Metric, resolve
from ..search.methods import finder_for
from ..search.scan import Finder, Hit
from .base import Answer, Classifier
from .records import Lookup, Record, Step
from .voting import tally, winner


class KNeighborsClassifier(Classifier):
    """Classify a row by a vote. Of classes that tie, the one with the nearest neighbour wins.

    With `weights="distance"` a vote counts 1 / distance.

    >>> KNeighborsClassifier(3).fit([[1], [2], [4], [9]], list("aabb")).predict_one([4])
    'a'
    """

    classes_: list[Any]
    _rows: list[Row]
    _labels: list[Any]
    _finder: Finder

    def __init__(
        self, n_neighbors: int = 5, *, metric: str | Metric = "euclidean", weights: str = "uniform"
    ) -> None:
        self.n_neighbors = n_neighbors
        self.metric = metric
        self.weights = weights

    def fit(self, X: Any, y: Any = None) -> KNeighborsClassifier:
        """Keep and index the rows."""
        metric = resolve(self.metric)
        data = check_table(X, cells=metric.cells)
        labels = labels_for(data, y)
        self._settings(len(data))
        return self._set_fitted(
            data.layout,
            classes_=in_order(labels),
            _metric=metric,
            _rows=data.X,
            _labels=labels,
            _finder=finder_for(data.X, metric),
        )

    def predict_proba(self, X: Any) -> list[list[float]]:
        """For each row, each class's share of the vote, in the order of `classes_`."""
        shares = []
        for row in self._queries(X):
            votes = tally(*self._voters(row))
            total = fsum(votes.values())
            shares.append([votes.get(label, 0.0) / total for label in self.classes_])
        return shares

    def _answer(self, row: Row) -> Answer:
        return winner(*self._voters(row))

    def describe(self) -> list[Step]:
        self.fitted_columns()
        return [Lookup(self._metric, self._rows, self._labels, *self._settings(len(self._rows)))]

    def _state(self) -> Record:
        return Record(rows=list(map(list, self._rows)), labels=self._labels)

    def _restore(self, columns: Columns, state: Record) -> None:
        self.fit(check_table(state["rows"], columns, ANY), state["labels"])

    def _reference_rows(self) -> list[Row]:
        return self._rows

    def _voters(self, row: Row) -> tuple[list[Hit], list[Any], bool]:
        k, weighted = self._settings(len(self._rows))
        hits = self._finder.nearest(row, k)
        if weighted and hits[0][0] < 0:
            raise CentroidsimError(
                f"the metric gave {hits[0][0]!r}, and a negative distance cannot weight a vote",
                "use weights='uniform'",
            )
        return hits, self._labels, weighted

    def _settings(self, rows: int) -> tuple[int, bool]:
        check_choice("weights", self.weights, ("uniform", "distance"))
        return check_count("n_neighbors", self.n_neighbors, rows=rows), self.weights == "distance"
