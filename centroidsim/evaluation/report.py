"""What `evaluate` found, in words and tables."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from math import sqrt
from typing import Any, NamedTuple

from ..averages import mean_and_deviation
from ..data.labels import in_order
from ..errors import CentroidsimError, Message, brief, listing
from ..selection.scores import R_SQUARED, confusion_matrix, labels_of, recalls, score_in_words
from ..support.text import figure, printable, table_lines

_MOST_CLASSES_TO_SHOW = 50


class Ranked(NamedTuple):
    """One line of the ranking. `spread` is the standard deviation of the score between folds."""

    model: str
    metric: str | None
    scale: str | None
    score: float
    spread: float


class ReportTable(NamedTuple):
    """A table of a report."""

    header: list[Any]
    rows: list[list[Any]]


class Report:
    """The result of `evaluate`. It prints as the command's report, and shows in a notebook.

    `ranking` starts with the winner and ends with the baseline. `truth` and `predictions` are the
    winner's test rows. `remarks` are warnings, and `failures` is what could not run.
    """

    def __init__(
        self,
        measure: str,
        method: str,
        ranking: list[Ranked],
        truth: list[Any],
        predictions: list[Any],
    ) -> None:
        self.measure, self.method, self.ranking = measure, method, ranking
        self.description = ""
        self.fit: Callable[[], Any] = type(None)
        self.truth, self.predictions = truth, predictions
        self.score, self.baseline = ranking[0].score, ranking[-1].score
        self.score_for_each_k: Callable[[], dict[int, float]] = dict
        self.leaks: list[str | int] = []
        self.failures: dict[str, CentroidsimError] = {}

    @cached_property
    def model(self) -> Any:
        """The winner, fitted on all the training rows."""
        return self.fit()

    @property
    def remarks(self) -> list[str]:
        """What should worry the reader, in plain sentences."""
        found = [
            f"Column {brief(key)} alone gives the label away. "
            "If new rows will not have it, leave it out."
            for key in self.leaks
        ]
        if self.score - self.baseline <= self._standard_error():
            found.append(
                "Nothing clearly beats the baseline: these columns say little about the label."
            )
        if self.measure != R_SQUARED and (
            missed := in_order(set(self.truth) - set(self.predictions))
        ):
            found.append(f"The winner never predicted the class {listing(missed)}.")
        return found

    def sections(self, word: Callable[[Message], str] = str) -> list[str | ReportTable]:
        """The lines and tables of the report, with "" between its parts. `word` words an error."""
        places = 3 if self.measure == R_SQUARED else 2
        style = f"8.{places}" + ("f" if self.measure == R_SQUARED else "%")
        rows = [
            [*line[:3], format(line.score, style), format(line.spread, style)]
            for line in self.ranking
        ]
        parts: list[str | ReportTable] = [f"{self.measure} {self.method}", ""]
        parts += [
            ReportTable(["model", "metric", "scale", f"{self.measure:>8}", "  spread"], rows),
            "",
        ]
        return parts + list(self.sentences(word)) + self._details()

    def sentences(self, word: Callable[[Message], str] = str) -> list[str]:
        """The winner, the remarks and the failures."""
        verdict = score_in_words(self.measure, self.score, self.baseline)
        failed = [f"cannot run {name}: {word(error)}" for name, error in self.failures.items()]
        return [f"The best is {self.description}; {verdict}.", *self.remarks, *failed]

    def __str__(self) -> str:
        parts = self.sections()
        return "\n".join(
            printable(p) if isinstance(p, str) else "\n".join(table_lines(*p)) for p in parts
        )

    __repr__ = __str__

    def _repr_html_(self) -> str:
        from html import escape

        return f"<pre>{escape(str(self))}</pre>"

    def _details(self) -> list[str | ReportTable]:
        truth, predicted = self.truth, self.predictions
        if self.measure == R_SQUARED:
            errors = [abs(a - b) for a, b in zip(truth, predicted) if b is not None] or [0.0]
            return [
                f"Its mean error is {figure(mean_and_deviation(errors)[0])}, in the label's units."
            ]
        labels = labels_of(truth, predicted)
        shares = recalls(truth, predicted), recalls(predicted, truth)
        rates = [[f"{s[label]:9.1%}" if label in s else None for s in shares] for label in labels]
        names = ["no answer" if label is None else label for label in labels]
        if len(labels) > _MOST_CLASSES_TO_SHOW:
            return [
                "",
                ReportTable(
                    ["class", "   recall", "precision"], [[n, *r] for n, r in zip(names, rates)]
                ),
            ]
        rows = [[n, *c, *r] for n, c, r in zip(names, confusion_matrix(truth, predicted), rates)]
        title = "confusion matrix, with the true class in rows and the prediction in columns:"
        return ["", title, "", ReportTable(["", *names, "   recall", "precision"], rows)]

    def _standard_error(self) -> float:
        """How far chance alone may move the score."""
        if self.measure == R_SQUARED:
            return 0.02
        return sqrt(self.baseline * (1 - self.baseline) / len(self.truth)) * 1.5
