"""A fitted model as a C header that needs no heap, and keeps its tables in an AVR board's flash."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from math import inf, isfinite
from textwrap import fill
from typing import Any

from ..errors import CentroidsimError, brief
from ..estimators.pipeline import steps_of
from .c_template import C_TEMPLATE
from .program import Program
from .rounding import rounding_of
from .tables import MEANINGS, Array, Tables, as_float32, encoded
from .template import facts_of, render, window_facts

# For each code of `array`, the type in C and the word with which AVR reads it from flash.
_TYPES = {
    "b": ("int8_t", "byte"),
    "B": ("uint8_t", "byte"),
    "h": ("int16_t", "word"),
    "H": ("uint16_t", "word"),
    "i": ("int32_t", "dword"),
    "f": ("float", "float"),
}
_MOST_BYTES_FOR_AVR = 32767
_STACK_FOR_CALLS = 80


def export_c(model: Any, name: str = "model", *, spare: int = 0) -> str:
    """The source of a C header whose `model_predict(row)` answers as the model does.

    `name` takes the place of `model` in every name that the header defines. `spare` leaves room for
    so many more classes, which `model_learn` can teach.
    """
    if not (isinstance(name, str) and re.fullmatch("[A-Za-z][A-Za-z0-9_]*", name)):
        raise CentroidsimError(
            f"{brief(name)} cannot begin a name in C",
            "start with a letter, and use only letters, digits and underscores",
        )
    program = Program.of(model)
    tables, rounding = Tables(program, spare), rounding_of(program, model)
    if problem := rounding.problem():
        raise problem
    facts, cells = facts_of(program, tables, spare), tables.by_name["cell"].values
    counts = program.counts
    facts.update(
        type=type(steps_of(model)[-1]).__name__,
        bytes=f"{tables.size:,}",
        stack=f"{_stack_bytes(facts):,}",
        ram=f"{4 * ((facts['width'] + 1) * facts['all_rows'] + 2 * spare * facts['watched']):,}",
        row_bytes=f"{4 * program.columns.width:,}",
        bound_bytes=f"{sum(table.size for table in tables.of_bounds.values()):,}",
        too_large_for_avr=tables.size > _MOST_BYTES_FOR_AVR,
        column_list=_column_list(program, tables),
        tables="\n".join(
            f"/* {MEANINGS[part]}. */\n{_table(name, part, table)}"
            for part, table in {**tables.by_name, **tables.of_bounds}.items()
        ),
        counts=_braced(map(str, counts)),
        cells=_braced(map(_number, cells if counts else ())),
        gap_tests="".join(f" || x == {_number(x)}" for x in tables.gap_numbers if _fits(x)),
        tolerance=rounding.tolerance,
        answer_type="float" if facts["averages"] else "int",
        no_answer="NAN" if facts["averages"] else "-1",
        labels=_strings(tables.labels),
        label_size=1 + max(map(len, map(encoded, tables.labels)), default=0),
        word_list=_strings([*tables.words, *tables.gap_words]),
    )
    if program.windows:
        markers = program.windows.fitted_columns().source
        numbers = (
            [x for x in markers.gap_values() if type(x) is float and _fits(x)] if markers else []
        )
        facts.update(
            window_facts(partial(_statement, name), 8, "float "),
            waiting="(-INFINITY)" if facts["averages"] else "(-2)",
            scratch=_scratch(facts),
            window_bytes=f"{ram_bytes(model):,}",
            sample_gap_tests="".join(
                f" || sample[channel] == {_number(x)}" for x in sorted(numbers)
            ),
        )
    return render(_with_prefix(C_TEMPLATE, name), facts, _number)


def ram_bytes(model: Any) -> int:
    """The RAM in which a program holds a row or, for a model of windows, a window."""
    program = Program.of(model)
    facts = facts_of(program, Tables(program), 0)
    return int(
        4 * (facts["columns"] + (4 + facts["channels"] + _scratch(facts) if program.windows else 0))
    )


def _scratch(facts: dict[str, Any]) -> int:
    return int(max(facts["channels"] * facts["history"], facts["values"]))


def _statement(prefix: str, line: str) -> str:
    """Arithmetic in 32-bit floats."""
    line = re.sub(r"\b(sqrt|fabs|fmin|fmax)\(", r"\1f(", line).replace("ratio(", f"{prefix}_ratio(")
    return line.replace("back(", f"{prefix.upper()}_BACK(") + ";"


def _with_prefix(source: str, name: str) -> str:
    return re.sub(
        "(?i)model_", lambda old: (name if old[0].islower() else name.upper()) + "_", source
    )


def _stack_bytes(facts: dict[str, Any]) -> int:
    neighbors = facts["k"] + 1 + facts["classes"] if "k" in facts else 0
    return int(4 * facts["values"] * ("window" not in facts) + 8 * neighbors + _STACK_FOR_CALLS)


def _column_list(program: Program, tables: Tables) -> str:
    """The lines of the comment that says what a row holds."""
    if program.windows:
        titles = program.windows.fitted_columns().titles()
        return "\n".join(f" * sample[{at}] is {_string(title)}" for at, title in enumerate(titles))
    used = {feature.column for feature in program.features}
    notes = dict.fromkeys(tables.word_columns, ", a category")
    return "\n".join(
        f" * row[{at}] is {_string(title)}{notes.get(at, '') if at in used else ', not used'}"
        for at, title in enumerate(program.columns.titles())
    )


def _table(prefix: str, name: str, table: Array) -> str:
    """A table, and the function that reads one of its values."""
    if not all(map(_fits, filter(isfinite, table.values))):
        raise CentroidsimError(
            "the model holds a number that is too large for a 32-bit float",
            "change the unit of the largest values in the file",
        )
    result, write = ("int", str) if table.is_index else ("float", _number)
    head = f"static inline {result} {prefix}_{name}(int at)"
    if not table.code:
        value = "at" if table.counts_up else write(table.values[0])
        return f"{head} {{ (void)at; return {value}; }}\n"
    kind, size = _TYPES[table.code]
    stored = (_number(x) if kind == "float" else str(int(x / table.step)) for x in table.values)
    times = "" if table.step == 1 else f" * {_number(table.step)}"
    return (
        f"static const {kind} {prefix}_{name}_table[] {prefix.upper()}_FLASH = {_braced(stored)};\n"
        f"{head} {{\n"
        f"    return ({kind}){prefix.upper()}_READ({size}, {prefix}_{name}_table[at]){times};\n}}\n"
    )


def _braced(items: Iterable[str]) -> str:
    lines = fill(
        ", ".join(items),
        100,
        initial_indent="    ",
        subsequent_indent="    ",
        break_on_hyphens=False,
    )
    return f"{{\n{lines}\n}}"


def _fits(x: float) -> bool:
    return isfinite(as_float32(x))


def _number(x: float) -> str:
    """The nearest 32-bit float, in the nine digits that give it back exactly."""
    x = as_float32(x)
    if not isfinite(x):
        return {inf: "INFINITY", -inf: "-INFINITY"}.get(x, "NAN")
    return f"{float(f'{x:.9g}')!r}f"


def _strings(texts: Sequence[Any]) -> str:
    """One C string that holds all the texts, with a zero byte after each."""
    for text in texts:
        if 0 in encoded(text):
            raise CentroidsimError(
                f"{brief(text)} holds a zero byte, which would end a string in C", "rename it"
            )
    return ' "\\0"\n'.join(f"    {_string(text)}" for text in texts)


def _string(text: object) -> str:
    """A C string that is also safe in a comment, since it has no star and no trigraph."""
    plain = set(range(32, 127)) - set(b'"\\*?')
    return '"' + "".join(chr(b) if b in plain else f"\\{b:03o}" for b in encoded(text)) + '"'
