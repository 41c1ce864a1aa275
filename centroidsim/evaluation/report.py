"""What `evaluate` found, in words and tables."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple
lazy from html import escape

from ..averages import mean_and_deviation
from ..core.card import Card
from ..data.target import R_SQUARED
from ..errors import CentroidsimError, DataWarning, Message
from ..selection.describing import columns_that_matter
from ..selection.scores import confusion_matrix, labels_of, recalls, score_in_words
from ..support.text import figure, printable, table_lines
from .remarks import remarks_on

_MOST_CLASSES_TO_SHOW, _MOST_COLUMNS_TO_NAME = 50, 5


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
    winner's test rows. `remarks` are warnings, and `failures` is what could not run. With two
    classes, `auc` says how well the winner ranks the rows.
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
        self.fit_quickly: Callable[[], Any] = lambda: self.model
        self.truth, self.predictions = truth, predictions
        self.score, self.baseline = ranking[0].score, ranking[-1].score
        self.score_for_each_k: Callable[[], dict[int, float]] = dict
        self.auc: float | None = None
        self.chosen_k: int | None = None
        self.leaks: list[str | int] = []
        self.failures: dict[str, CentroidsimError] = {}

    @cached_property
    def model(self) -> Any:
        """The winner, fitted on all the training rows."""
        return self.fit()

    @property
    def remarks(self) -> list[str]:
        """What should worry the reader, in plain sentences."""
        return list(map(str, self._warnings()))

    @cached_property
    def columns(self) -> list[tuple[str, float]]:
        """Each column's share of all that speaks for the winner's answers, largest first."""
        return columns_that_matter(self.fit_quickly())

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
        lines = [f"The best is {self.description}; {verdict}."]
        if any(line.score > self.score for line in self.ranking[1:-1]):
            lines = [
                f"The chosen model is {self.description}; {verdict}.",
                "Another scored higher on these rows. The choice also weighs how sure each "
                "answer was, which leaves less to luck.",
            ]
        if self.auc is not None:
            lines.append(
                f"Its AUC is {self.auc:.3f}, where 0.5 is chance and 1 ranks every row rightly."
            )
        failed = [f"cannot run {name}: {word(error)}" for name, error in self.failures.items()]
        return [*lines, *columns_in_words(self.columns), *map(word, self._warnings()), *failed]

    def __str__(self) -> str:
        parts = self.sections()
        return "\n".join(
            printable(p) if isinstance(p, str) else "\n".join(table_lines(*p)) for p in parts
        )

    __repr__ = __str__

    def _repr_html_(self) -> str:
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

    def _warnings(self) -> list[DataWarning]:
        card = Card(self.description, self.measure, self.score, self.baseline)
        return remarks_on(card, self.truth, self.predictions, self.leaks, self.auc)


def columns_in_words(columns: list[tuple[str, float]]) -> list[str]:
    """A sentence on the columns that matter most, if any do."""
    named = [
        f"{title} ({share:.0%})"
        for title, share in columns[:_MOST_COLUMNS_TO_NAME]
        if share >= 0.02
    ]
    return [f"The columns that matter most: {', '.join(named)}."] if named else []
