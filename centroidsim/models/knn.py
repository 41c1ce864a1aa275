"""k nearest neighbours: the nearest training rows vote."""

from __future__ import annotations

from collections import Counter
from math import fsum
from typing import Any

from ..data.cells import ANY, Row
from ..data.checks import check_table, labelled
from ..data.columns import Columns, pick
from ..data.labels import check_labels, in_order
from ..errors import CentroidsimError, check_choice, check_count
from ..metrics import Metric, resolve
from ..search.methods import finder_for, nearest_with_ties
from ..search.scan import Finder, Hit
from ..space import Space
from .base import Answer, Classifier
from .records import Lookup, Record, Step
from .voting import tally, winner


class KNeighborsClassifier(Classifier):
    """Classify a row by the vote of its k nearest rows, and of any that tie with the k-th.

    With `weights="distance"` a vote counts 1 / distance. Of classes with equal votes, the one with
    the nearest neighbour wins, and then the first of `classes_`.

    >>> KNeighborsClassifier(3).fit([[1], [2], [4], [9]], list("aabb")).predict_one([4])
    'a'
    """

    _rows: list[Row]
    _points: list[Row]
    _class_numbers: list[int]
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
        data, labels = labelled(check_table(X, cells=metric.cells), y)
        self._settings(len(data))
        space, classes = Space.of(data, metric), in_order(labels)
        points, numbers = space.points(data), {label: at for at, label in enumerate(classes)}
        return self._set_fitted(
            data.layout,
            classes_=classes,
            _space=space,
            _rows=data.X,
            _points=points,
            _class_numbers=[numbers[label] for label in labels],
            _finder=finder_for(points, metric),
        )

    def _answer(self, point: Row) -> Answer:
        """The class with most votes, and the distance to its nearest row."""
        number, distance = winner(*self._voters(point))
        return self.classes_[number], distance

    def predict_proba(self, X: Any) -> list[list[float]]:
        """For each row, each class's share of the vote, in the order of `classes_`."""
        counts = Counter(self._class_numbers if self._is_fitted else ())
        priors = [counts[at] / len(self._rows) for at in range(len(counts))]
        return list(map(list, self._for_each_row(X, self._shares, priors)))

    def describe(self) -> list[Step]:
        space = self._fitted_space()
        k, weighted = self._settings(len(self._rows))
        return [
            Lookup(
                space.metric,
                self._points,
                self.classes_,
                self._class_numbers,
                k,
                weighted,
                fill=space.fill,
            )
        ]

    def _shares(self, point: Row) -> list[float]:
        votes = tally(*self._voters(point))
        total = fsum(votes.values())
        return [votes.get(number, 0.0) / total for number in range(len(self.classes_))]

    def _voters(self, point: Row) -> tuple[list[Hit], list[int], bool]:
        k, weighted = self._settings(len(self._rows))
        hits = nearest_with_ties(self._finder, point, k, len(self._rows))
        if weighted and hits[0][0] < 0:
            raise CentroidsimError(
                f"the metric gave {hits[0][0]!r}, and a negative distance cannot weight a vote",
                'use {weights="uniform"}',
            )
        return hits, self._class_numbers, weighted

    def _settings(self, rows: int) -> tuple[int, bool]:
        check_choice("weights", self.weights, ("uniform", "distance"))
        return check_count("n_neighbors", self.n_neighbors, rows=rows), self.weights == "distance"

    def _reference_rows(self) -> list[Row]:
        return self._rows

    def _state(self) -> Record:
        return Record(
            rows=list(map(list, self._rows)), labels=pick(self.classes_, self._class_numbers)
        )

    def _restore(self, columns: Columns, state: Record) -> None:
        self.fit(check_table(state["rows"], columns, ANY), check_labels(state["labels"]))
