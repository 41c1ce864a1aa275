"""A fitted model as one Python module that imports only `array`, and runs on MicroPython."""

from __future__ import annotations

import struct
from collections.abc import Sequence
from math import isfinite
from typing import Any

from ..errors import CentroidsimError, brief
from ..estimators.pipeline import steps_of
from ..metrics import ROUNDING
from ..support.progress import note, tracked
from .program import Program
from .python_template import PYTHON_TEMPLATE
from .rounding import Rounding, rounding_of
from .tables import MEANINGS, Array, Tables, as_float32
from .template import facts_of, render

_BLOCK_BYTES = 512
# A model with more numbers than this keeps them in 32 bits, if rounding moves its rows so little.
_MOST_NUMBERS_IN_FULL, _HARMLESS_SHARE = 512, 1e-4
# Measured on MicroPython: the heap for compiling the code, and that for each byte of data.
_HEAP_FOR_CODE, _HEAP_FOR_A_BLOCK_BYTE, _HEAP_FOR_A_TABLE_BYTE = 20_000, 1.25, 3
_HEAP_FOR_AN_ITEM = 110


def export_python(model: Any) -> str:
    """The source of a standalone module whose `predict(row)` answers as the model does."""
    facts = _facts(model)
    if facts["problem"]:
        note(f"the module refuses to run on most boards: {facts['problem']}")
    return render(PYTHON_TEMPLATE, facts, _literal)


def heap_bytes(model: Any) -> int:
    """About how much heap `export_python`'s module needs, on MicroPython with 32-bit floats."""
    return int(_facts(model)["heap_bytes"])


def _facts(model: Any) -> dict[str, Any]:
    program = Program.of(model)
    tables, rounding = Tables(program), rounding_of(program, model)

    facts, others = facts_of(program, tables), dict(tables.by_name)
    count = sum(len(table.values) for table in others.values())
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
    codes = {name: _code(table, narrow and name != "key") for name, table in others.items()}
    arrays = {name: _packed(codes[name], table.values) for name, table in others.items()}
    counts = program.counts
    markers = [*tables.gap_numbers, *tables.gap_words]
    texts = [*(program.columns.names or ()), *markers, *tables.labels, *tables.words]
    heap = (
        _HEAP_FOR_CODE
        + _HEAP_FOR_A_BLOCK_BYTE * sum(map(len, blocks))
        + _HEAP_FOR_A_TABLE_BYTE * sum(map(len, [*arrays.values(), *map(str, texts)]))
        + _HEAP_FOR_AN_ITEM * (len(texts) + len(counts) + facts["values"] + facts.get("k", 0))
    )
    heap = 1000 * int(heap / 1000 + 1)
    return {
        **facts,
        "type": type(steps_of(model)[-1]).__name__,
        "heap_bytes": heap,
        "heap": f"{heap:,}",
        "names": _literal(program.columns.names),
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
        "problem": rounding.problem() and _literal(str(rounding.problem())),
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
