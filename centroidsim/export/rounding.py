"""How much a model suffers when its rows are 32-bit floats, which keep about seven digits."""

import struct
from array import array
from collections.abc import Sequence
from math import inf, isfinite
from typing import Any, NamedTuple

from .. import formulas
from ..averages import present
from ..core.heads import Nearest, Vote
from ..data.cells import Row, all_finite
from ..errors import CentroidsimError
from ..estimators.pipeline import after_windows
from ..features.basic import Curve, Feature, Line, Lookup
from .program import Program
from .tables import as_float32

_ROWS_TO_TRY = 120
# Rounding may move a row this share of the way to the nearest row that has another answer.
_MOST_SHARE = 0.02
# Each step of arithmetic may be wrong by this share of its result.
_EPSILON = 2.0**-24


class Rounding(NamedTuple):
    """`tolerance` is how far rounding may part two equal distances. `share` is how far it moves a
    row, as a share of the way to one with another answer, and `column` is most to blame."""

    tolerance: float
    share: float
    column: str | int
    bits: int = 32

    def problem(self) -> CentroidsimError | None:
        """Why the model would be wrong on a board, if it would."""
        if self.share <= _MOST_SHARE:
            return None
        return CentroidsimError(
            f"a {self.bits}-bit float keeps about {self.bits // 2 - 9} digits, too few to "
            "tell this column's values apart",
            "subtract their common part, or change their unit, in the file and on the board",
            column=self.column,
        )


def rounding_of(program: Program, model: Any, bits: int = 32) -> Rounding:
    """Round some rows of the program's table to floats of 32 or 30 bits, and see how far
    they move."""
    size, kept = len(program.memory.points), after_windows(model)[1].training_rows()
    numbers = range(0, size, 1 + size // (_ROWS_TO_TRY * (1 if kept else 5)))
    rows = [[cells[n] for cells in program.cells] for n in numbers]
    known = list(zip(*kept.share(numbers).X)) if kept else None
    usual = [_usual_error(feature, known, bits) for feature in (*program.direct, *program.mixed)]
    errors = [_errors(program, row, usual, n, bits) for row, n in zip(rows, numbers)]
    moves = [_moved(program, row, list(found.values())) for row, found in zip(rows, errors)]
    targets = [
        program.memory.targets[n] if isinstance(program.head, (Nearest, Vote)) else n
        for n in numbers
    ]
    shares = sorted(
        (move / _room(program, rows, targets, at) if move < inf else inf, at)
        for at, move in enumerate(moves)
    )
    # Every centre matters, but a few close rows among many do not.
    share, worst = shares[len(shares) // 2 if kept else -1]
    blamed = max(errors[worst], key=lambda at: _blame(program, rows[worst], errors[worst][at]))
    slips = [_moved(program, row, [_arithmetic_errors(program, row)]) for row in rows]
    tolerance = 3 * _high(moves) + 4 * _high(slips)
    for feature in program.features:
        keys = (
            [key for key in feature.keys if all_finite([key])]
            if isinstance(feature, Lookup)
            else []
        )
        # A whole number that a float cannot hold would be taken for its neighbour.
        if any(key % 1 == 0 and _error(key, bits) for key in keys) or len(
            {_narrow(key, bits) for key in keys}
        ) < len(keys):
            share, blamed = inf, feature.column
    return Rounding(tolerance, share, program.columns.key(blamed), bits)


def _narrow(x: float, bits: int) -> float:
    """A 30-bit float is a 32-bit one with its last two bits cut off."""
    (word,) = struct.unpack("I", array("f", [x]).tobytes())
    return float(struct.unpack("f", struct.pack("I", word & -(1 << 32 - bits)))[0])


def _error(x: float, bits: int = 32) -> float:
    return abs(_narrow(x, bits) - x) if x == x else inf


def _high(values: list[float]) -> float:
    """A value that nine in ten are under, so that a few wild rows have no say."""
    return sorted(values)[len(values) * 9 // 10] if values else 0.0


def _arithmetic_errors(program: Program, row: Row) -> list[float]:
    errors = [abs(x or 0.0) * _EPSILON for x in row]
    if program.formula == "chord":
        # If every value grew by the same share, the direction would not change at all.
        errors = [2 * error for error in errors]
        errors[errors.index(max(errors))] = 0.0
        return errors
    for at, feature in enumerate(program.direct, program.first_direct):
        # A column that is not scaled has no arithmetic done on it, so a whole number stays exact.
        if isinstance(feature, Line) and feature.scale == 1:
            errors[at] = _error(row[at] or 0.0)
    return errors


def _usual_error(feature: Feature, known: Sequence[Row] | None, bits: int) -> float:
    """How far rounding its column usually moves a feature."""
    if isinstance(feature, Line):
        _, offset, scale, _ = feature
        values, slope = [offset - scale, offset, offset + scale], 1 / abs(scale)
    elif isinstance(feature, Curve):
        _, values, heights, _ = feature
        slope = (max(heights) - min(heights)) / (values[-1] - values[0] or 1.0)
    else:
        return 0.0
    if not all(isfinite(as_float32(x)) for x in (*values, slope)):
        return inf
    values = present(known[feature.column]) if known else values
    return float(slope) * _high([_error(x, bits) for x in values])


def _errors(
    program: Program, row: Row, usual: list[float], number: int, bits: int
) -> dict[int, list[float]]:
    """For each of the user's columns, how far rounding it moves each value of a point."""
    found = {feature.column: [0.0] * len(row) for feature in (*program.direct, *program.mixed)}
    for at, (feature, error) in enumerate(zip(program.direct, usual), program.first_direct):
        if isinstance(feature, Line) and row[at] is not None and error < inf:
            error = _error(feature.offset + row[at] * feature.scale, bits) / abs(feature.scale)
        found[feature.column][at] = error
    start = number * program.first_direct * program.own_axes
    for at, axis in enumerate(program.axes[start : start + program.first_direct]):
        for feature, error, weight in zip(program.mixed, usual[len(program.direct) :], axis):
            found[feature.column][at] += abs(weight) * error if weight else 0.0
    return found


def _moved(program: Program, row: Row, errors: list[list[float]]) -> float:
    """How far a row moves when these errors are added to it."""
    totals = list(map(formulas.safe_norm, zip(*errors)))
    if not all(map(isfinite, totals)):
        return inf
    moved = [x if x is None else x + error for x, error in zip(row, totals)]
    moved[program.numbers :] = row[program.numbers :]
    return 0.0 if program.formula == "jaccard" else _distance(program, row, moved)


def _blame(program: Program, row: Row, errors: list[float]) -> tuple[float, float]:
    """One column's part in a row's move. Of columns that overflow, the largest is to blame."""
    return _moved(program, row, [errors]), sum(
        abs(x or 0) for x, error in zip(row, errors) if error
    )


def _room(program: Program, rows: Sequence[Row], targets: Sequence[Any], at: int) -> float:
    """The distance from one row to the nearest that differs and has another answer."""
    if program.own_axes:
        return 1.0
    others = (row for row, target in zip(rows, targets) if target != targets[at])
    room = min(filter(None, (_distance(program, rows[at], row) for row in others)), default=inf)
    # Classes that are measured in their own spread are each about 1 wide.
    return max(room, 1.0) if program.handicaps else room


def _distance(program: Program, a: Row, b: Row) -> float:
    return (
        formulas.angle(a, b) if program.formula == "chord" else program.memory.metric.formula(a, b)
    )
