"""A fitted model as one Python module that imports only `array`, and runs on MicroPython."""

import struct
from collections.abc import Sequence
from math import isfinite
from typing import Any

from ..data.labels import sort
from ..errors import CentroidsimError, brief
from ..estimators.pipeline import steps_of
from ..metrics import ROUNDING
from ..support.progress import note, tracked
from .program import Program
from .python_template import PYTHON_TEMPLATE
from .rounding import Rounding, rounding_of
from .tables import MEANINGS, Array, Tables, as_float32
from .template import facts_of, render, window_facts

_BLOCK_BYTES = 512
# A model with more numbers than this keeps them in 32 bits, if rounding moves its rows so little.
_MOST_NUMBERS_IN_FULL, _HARMLESS_SHARE = 512, 1e-4
# Measured on MicroPython: the heap for compiling the code, and that for each byte of data.
_HEAP_FOR_CODE, _HEAP_FOR_A_BLOCK_BYTE, _HEAP_FOR_A_TABLE_BYTE = 24_000, 1.25, 3
_HEAP_FOR_AN_ITEM, _HEAP_FOR_WINDOWS, _HEAP_FOR_SPARE = 110, 22_000, 8_000


def export_python(model: Any, *, spare: int = 0) -> str:
    """The source of a standalone module whose `predict(row)` answers as the model does.

    `spare` leaves room for so many more classes, which `learn` can teach.
    """
    facts = _facts(model, spare)
    if facts["problem"]:
        note(f"the module refuses to run on {facts['boards']}: {facts['problem']}")
    return render(PYTHON_TEMPLATE, facts, _literal)


def heap_bytes(model: Any, *, spare: int = 0) -> int:
    """About how much heap `export_python`'s module needs, on MicroPython with 32-bit floats."""
    return int(_facts(model, spare)["heap_bytes"])


def _facts(model: Any, spare: int) -> dict[str, Any]:
    program = Program.of(model)
    tables, rounding = Tables(program, spare), rounding_of(program, model)
    problem = rounding.problem() or rounding_of(program, model, 30).problem()
    facts, others = facts_of(program, tables, spare), {**tables.by_name, **tables.of_bounds}
    count = sum(len(table.values) for table in tables.by_name.values())
    # An amount would show the digits that it had lost, where a class does not.
    narrow = (
        count > _MOST_NUMBERS_IN_FULL and rounding.share < _HARMLESS_SHARE and not facts["averages"]
    )
    cells = others.pop("cell")
    cell_code = _code(cells, narrow)
    block_rows = max(1, _BLOCK_BYTES // struct.calcsize(cell_code) // facts["width"])
    step = block_rows * facts["width"]
    blocks = [
        _packed(cell_code, cells.values[at : at + step])
        for at in tracked(range(0, len(cells.values), step), "exporting, block")
    ]
    codes = {
        name: _code(table, narrow and name not in ("key", *tables.of_bounds))
        for name, table in others.items()
    }
    arrays = {name: _packed(codes[name], table.values) for name, table in others.items()}
    counts = program.counts
    markers = [*tables.gap_numbers, *tables.gap_words]
    columns = program.windows.fitted_columns() if program.windows else program.columns
    texts = [*(columns.names or ()), *markers, *tables.labels, *tables.words]
    heap = (
        _HEAP_FOR_CODE
        + _HEAP_FOR_A_BLOCK_BYTE * sum(map(len, blocks))
        + _HEAP_FOR_A_TABLE_BYTE * sum(map(len, [*arrays.values(), *map(str, texts)]))
        + _HEAP_FOR_AN_ITEM * (len(texts) + len(counts) + facts["values"] + facts.get("k", 0))
    )
    # The chord makes a new list for each row that it measures, which leaves the heap in pieces.
    heap += _HEAP_FOR_AN_ITEM * facts["width"] * (program.formula == "chord")
    heap += _HEAP_FOR_WINDOWS * bool(program.windows) + _HEAP_FOR_SPARE * bool(spare)
    heap += 40 * spare * (facts["width"] + 2 * facts["watched"]) + 100 * facts["columns"] * bool(
        program.windows
    )
    if program.windows:
        marked = columns.source.gap_values() if columns.source else ()
        facts.update(
            window_facts(str, 8), sample_markers=_literal(sort(x for x in marked if x == x))
        )
    heap = 1000 * int(heap / 1000 + 1)
    return {
        **facts,
        "type": type(steps_of(model)[-1]).__name__,
        "heap_bytes": heap,
        "heap": f"{heap:,}",
        "names": _literal(columns.names),
        "markers": _literal(markers),
        "labels": _literal(tables.labels),
        "word_list": _literal(tables.words),
        "tables": "\n".join(
            f'# {MEANINGS[name]}.\n{name.upper()} = array("{codes[name]}", {arrays[name]!r})'
            for name in others
        ),
        "blocks": "[\n" + "".join(f"    {block!r},\n" for block in blocks) + "]",
        "block_rows": block_rows,
        "cell_code": cell_code,
        "float_code": "f" if narrow else "d",
        "counts": str(list(counts)),
        "narrow": narrow,
        "problem": problem and _literal(str(problem)),
        "too_small": "1e-9" if rounding.problem() else "1.5e-7",
        "boards": "most boards" if rounding.problem() else "CircuitPython and the ESP8266",
        "tolerance": rounding.tolerance,
        "desktop_share": ROUNDING,
        "desktop_tolerance": _tolerance_in_64_bits(program, rounding),
        "formula": program.formula,
    }


def _tolerance_in_64_bits(program: Program, rounding: Rounding) -> float:
    tolerance = rounding.tolerance * 2.0**-26 if isfinite(rounding.tolerance) else 0.0
    return max(tolerance, 1e-14) if program.formula == "chord" else tolerance


def _code(table: Array, narrow: bool) -> str:
    """The type in which Python holds a table."""
    if table.is_index:
        return table.code or ("B" if max(table.values) < 256 else "i")
    if table.code not in ("", "f") and table.step == 1:
        return table.code
    return "f" if narrow or all(as_float32(x) == x for x in table.values) else "d"


def _packed(code: str, values: Sequence[float]) -> bytes:
    """The values in little-endian bytes, as boards and PCs have them."""
    return struct.pack(f"<{len(values)}{code}", *(values if code in "fd" else map(int, values)))


def _literal(value: Any) -> str:
    """Source for a value, in ASCII. Users' text is only ever inside a quoted string."""
    if type(value) in (list, tuple):
        return "(" + ", ".join(map(_literal, value)) + ("," if len(value) == 1 else "") + ")"
    if isinstance(value, float) and not isfinite(value):
        return f"float('{value}')"
    if not (value is None or type(value) in (str, int, float, bool)):
        raise CentroidsimError(f"cannot export {brief(value)}", "use text or numbers")
    return ascii(value)
