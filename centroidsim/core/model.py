"""The fitted model that every predictor holds.

row --Expansion, Space--> point --Centers | Neighbors--> hits --Head, Calibration--> answers
"""

from collections.abc import Sequence
from functools import cached_property, partial
from itertools import repeat
from math import inf
from typing import Any, cast

from ..data.cells import Row
from ..data.checks import check_table, one_row, plain_query, rows_with_values
from ..data.columns import Columns, loose_name, pick, placed
from ..data.dataset import Dataset
from ..data.spelling import respelled
from ..errors import CentroidsimError, brief, check_count, check_positions, listing, require
from ..features.space import Space
from ..metrics import Metric
from ..search.centers import nearest_centers
from ..support.parallel import map_batches
from ..support.records import Record
from .heads import HEADS, UNUSUAL, Answers, Average, Head, Monitor, Nearest, Outcome, Vote
from .memory import Centers, Means, Memory, Neighbors
lazy from ..features.basic import Feature
lazy from ..features.expansion import Expansion
lazy from ..features.mapping import RowMap
lazy from .calibration import Calibration, Confidence, Ranges, chances_of
lazy from .card import Card
lazy from .explaining import Explainer, explainer_for
lazy from .imputation import Imputer
lazy from .reasons import Explanation


class Model:
    """It is never changed in place. `max_bytes` is the size on a board that it must keep within.

    Methods that take `data` want a table that `table` has made.
    """

    def __init__(
        self,
        space: Space,
        memory: Memory,
        head: Head,
        calibration: Calibration | None = None,
        max_bytes: int | None = None,
        expansion: Expansion | None = None,
        card: Card | None = None,
    ) -> None:
        self.space, self.memory, self.head = space, memory, head
        self.calibration, self.max_bytes, self.expansion = calibration, max_bytes, expansion
        self.card = card
        owner = head if isinstance(head, Monitor) else memory
        self.skips_gaps = isinstance(owner, (Monitor, Centers)) and owner.skips_gaps

    def replace(self, **parts: Any) -> Model:
        """A model that shares all but these parts with this one."""
        names = "space", "memory", "head", "calibration", "max_bytes", "expansion", "card"
        return Model(**{**{name: vars(self)[name] for name in names}, **parts})

    @property
    def columns(self) -> Columns:
        """The user's columns."""
        return self.expansion.columns if self.expansion else self.space.columns

    def table(self, X: Any, called: str | None = None) -> Dataset:
        """The rows that a user passed, checked, in the columns that are measured."""
        data = check_table(X, self.columns, self.space.cells, no_copy=True, called=called)
        data = self.expansion.apply(data) if self.expansion else data
        return (
            respelled(data, self.categories)
            if self.space.metric.builtin and self.categories
            else data
        )

    def outcome(
        self, data: Dataset, with_chances: bool = False, n_jobs: int | None = None
    ) -> Outcome:
        """What the head makes of each row. A row with no value at all has the prediction None."""
        rows, size, head = rows_with_values(data), len(data), self.head
        if not rows:
            return Outcome([None] * size, [inf] * size)
        points = self.points(data := data.only(rows))
        if isinstance(head, Nearest):
            found = head.answer(self.memory, points, with_chances)
        else:
            self.memory.search.expect(len(points), head.k)
            answer = partial(head.answer, self.memory, with_chances=with_chances)
            found = Outcome.joined(map_batches(answer, points, "predicting", n_jobs))
        if isinstance(head, (Average, Monitor)):
            found = head.adjusted(found, data)
        if len(rows) == size:
            return found
        nothing: tuple[Any, ...] = None, inf, 0.0, {}
        return Outcome(
            *(
                placed(list(items), rows, size, x) if items else []
                for items, x in zip(found, nothing)
            )
        )

    def points(self, data: Dataset) -> list[Row]:
        """The point for each row."""
        return self.space.points(data, self.skips_gaps)

    def predict(self, data: Dataset, n_jobs: int | None = None) -> list[Any]:
        """The predictions alone, which spares a nearest centroid measuring the winners."""
        if self._labels is None or data.has_gaps:
            return self.outcome(data, n_jobs=n_jobs).predictions
        memory = cast(Centers, self.memory)
        return nearest_centers(
            self.points(data), memory.points, memory.metric, memory.finder, self._labels
        )

    def predict_one(self, x: Any) -> Any:
        """The prediction for one row that a user passed. A row of plain numbers is quickest."""
        space, head, memory = self.space, self.head, self.memory
        row = None if space.mapping else plain_query(x, space.columns, space.cells)
        if row is not None and self._labels:
            return self._labels[memory.finder.nearest(row, 1)[0][1]]  # type: ignore[attr-defined]
        if row is not None and isinstance(head, (Nearest, Vote)):
            return head.answer(memory, [row]).predictions[0]
        return self.outcome(self.table(one_row(x), "the query")).predictions[0]

    def chances(self, data: Dataset, n_jobs: int | None = None) -> list[list[float]]:
        """For each row, each class's share."""
        head, outcome = cast("Nearest | Vote", self.head), self.outcome(data, True, n_jobs)
        # A model that gives no shares is sure of its answer.
        found = outcome.chances or [{} if x is None else {x: 1.0} for x in outcome.predictions]
        prior = {} if all(found) else head.prior(self.memory)
        return [list(map((shares or prior).get, head.classes, repeat(0.0))) for shares in found]

    def answers(self, data: Dataset, n_jobs: int | None = None, chance_of: Any = None) -> Answers:
        """The predictions, with what is known of their worth, and any one class's chances."""
        found = self.outcome(data, chance_of is not None, n_jobs)
        answers = Answers(found.predictions, found.distances)
        if self.calibration:
            answers = self.calibration.applied_to(found)
            if self.calibration.imputes and (data.has_gaps or self.categories):
                self._imputer.allow_for_unknown_cells(answers, data, self.outcome)
        if isinstance(self.head, Average) and answers.lows:
            least = self.head.least
            answers = answers._replace(
                lows=[x if x is None or x > least else least for x in answers.lows]
            )
        if isinstance(self.head, Monitor):
            answers = answers._replace(unusual=[x == UNUSUAL for x in found.predictions])
        if chance_of is not None:
            label = self.class_named(chance_of)
            answers = answers._replace(chances=chances_of(label, found, answers, len(self.classes)))
        return (
            self.card.flagged(answers, data) if self.card and not self.card.has_steps else answers
        )

    @property
    def classes(self) -> Sequence[Any]:
        """The classes, if the model tells any apart."""
        return self.head.classes if isinstance(self.head, (Nearest, Vote)) else ()

    def class_named(self, name: Any) -> Any:
        """The class that a user means, who may have typed it."""
        for spelling in (lambda x: x), str, lambda x: loose_name(str(x)):
            if len(found := [c for c in self.classes if spelling(c) == spelling(name)]) == 1:
                return found[0]
        known = f"there are {listing(self.classes)}" if self.classes else "the model has none"
        raise CentroidsimError(f"there is no class {brief(name)}; {known}")

    def explain(
        self, written: Dataset, n_jobs: int | None = None, chance_of: Any = None
    ) -> list[Explanation | None]:
        """The explanation of each of the user's rows, or None for one that gets no prediction.

        With `chance_of`, it says what speaks for that class, whichever is predicted.
        """
        data = self.table(written)
        answers = self.answers(data, n_jobs, chance_of)
        rows = [at for at, prediction in enumerate(answers.predictions) if prediction is not None]
        labels = pick(answers.predictions, rows)
        labels = labels if chance_of is None else [self.class_named(chance_of)] * len(rows)
        found = self._explainer.reasons(data.only(rows), labels) if rows else []
        if chances := answers.chances or answers.confidences:
            found = [e._replace(confidence=chances[at]) for e, at in zip(found, rows)]
        if self.expansion:
            found = list(map(self.expansion.restored, found, pick(written.X, rows)))
        if self.card and not self.card.has_steps:
            found = list(map(self.card.compared, found))
        return placed(found, rows, len(data), None)

    def importances(self, data: Dataset) -> list[float]:
        """How much each of the user's columns speaks for the answers to some rows, in all."""
        predictions = self.predict(data)
        rows = [at for at, prediction in enumerate(predictions) if prediction is not None]
        found = self._explainer.reasons(data.share(rows), pick(predictions, rows)) if rows else []
        totals = [0.0] * self.columns.width
        sources = self.expansion.sources if self.expansion else range(len(totals))
        for reason in found:
            whole = sum(map(abs, reason.margins))
            for at, margin in zip(sources, reason.margins) if 0 < whole < inf else ():
                totals[at] += margin / whole
        return totals

    @property
    def features(self) -> list[Feature]:
        """Every feature that the model works out."""
        maps = self.space.mapping, self.head.trend if isinstance(self.head, Average) else None
        return [feature for found in maps if found for feature in found.features]

    @cached_property
    def categories(self) -> dict[int, list[str]]:
        """The values that the model has seen in each column of text, by position."""
        is_plain = self.space.cells.numeric or self.space.cells.takes_text
        found = {} if is_plain else dict(self.memory.categories)
        for feature in self.features:
            if words := feature.words:
                found[feature.column] = sorted({*found.get(feature.column, ()), *words})
        return found

    def to_record(self) -> Record:
        """All that was learned, as plain data."""
        return Record(
            space=self.space.to_record(),
            memory=self.memory.to_record(),
            head=self.head,
            calibration=self.calibration,
            max_bytes=self.max_bytes,
            card=self.card,
            parsers=list(self.expansion.parsers.values()) if self.expansion else [],
        )

    @classmethod
    def from_record(
        cls, record: Record, columns: Columns, own_metric: str | Metric | None
    ) -> Model:
        """The model that wrote a record, which is checked."""
        expansion = Expansion.from_record(record["parsers"], columns) if record["parsers"] else None
        if (card := record["card"]) is not None:
            require(isinstance(card, Card), "bad card")
            if not card.has_steps:
                card.check((expansion.inner if expansion else columns).width, columns.width)
        columns = expansion.inner if expansion else columns
        space = Space.from_record(record["space"], columns, own_metric)
        require(space.mapping or not expansion, "bad parser")
        saved = record["memory"]
        head = record["head"]
        require(isinstance(head, HEADS), "bad head")
        if isinstance(head, Average) and head.trend is not None:
            require(isinstance(head.trend, RowMap) and head.trend.width <= 1, "bad trend")
            head.trend.check(columns.width)
            require(not head.trend.direct, "bad trend")
        check_positions(head.watched if isinstance(head, Monitor) else [], columns.width)
        memory: Memory
        if "totals" in saved:
            require(not space.mapping, "bad totals")
            for total in saved["totals"]:
                total.check(columns.width)
            memory = Means(space.metric, saved["totals"], head.classes)
        elif "points" in saved:
            memory = Centers.from_record(saved, space)
            space = space if memory.skips_gaps else space.filling_from(())
        else:
            data = Neighbors.saved_rows(saved, space)
            memory = Neighbors(space.filling_from(data.X), data, head.targets_of(data))
        head.check(memory)
        calibration, most = record["calibration"], record["max_bytes"]
        if calibration is not None:
            require(
                isinstance(calibration, Ranges if isinstance(head, Average) else Confidence),
                "bad calibration",
            )
            calibration.check()
            require(not calibration.imputes or (space.mapping and memory.rows), "bad calibration")
        return cls(
            space,
            memory,
            head,
            calibration,
            None if most is None else check_count("max_bytes", most),
            expansion,
            card,
        )

    @cached_property
    def _labels(self) -> list[Any] | None:
        """Each centre's class, if the nearest centre's class is all there is to the answer."""
        head = self.head
        if isinstance(head, Nearest) and head.max_distance is None and not head.temperature:
            return pick(head.classes, self.memory.targets)
        return None

    @cached_property
    def _imputer(self) -> Imputer:
        return Imputer(self.space, self.memory, self.features, self.categories)

    @cached_property
    def _explainer(self) -> Explainer:
        return explainer_for(self.space, self.memory, self.head, self.predict)
