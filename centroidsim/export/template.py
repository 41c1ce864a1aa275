"""Filling in a template of source code with what a program needs, and leaving out the rest."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from math import inf
from string import Template
from typing import Any

from ..core.heads import LARGEST_LOG, Average, Monitor, Nearest, Vote
from .program import Program
from .tables import Tables


def facts_of(program: Program, tables: Tables) -> dict[str, Any]:
    """The numbers that the templates use, and the truths that decide which lines they keep."""
    memory, head, names = program.memory, program.head, tables.by_name
    axes, values = 0 if program.own_axes else len(program.axes), len(program.features)
    facts: dict[str, Any] = {
        **dict.fromkeys([program.formula, *names], True),
        memory.metric.family: True,
        "columns": program.columns.width,
        "rows": len(memory.points),
        "width": len(program.cells),
        "features": values,
        "values": axes + values,
        "axes": axes,
        "own_axes": program.own_axes,
        "first_mixed": axes + len(program.direct),
        "mixed": len(program.mixed),
        "first_extra": axes + values - len(program.trend.mixed) - len(program.alarms),
        "alarms": bool(program.alarms),
        "numbers": program.numbers,
        "used": program.options.get("used"),
        "categories": program.numbers < len(program.cells) and program.formula != "gower",
        "mismatch": program.options.get("mismatch"),
        "power": program.options.get("p"),
        "unit": program.unit != 1 and program.formula != "chord" and program.unit,
        "skips_gaps": any(feature.gap is None for feature in program.direct),
        "words": len(tables.words),
        "first_code": tables.first_code,
        "unknown_code": tables.first_code - 1,
        "classes": len(tables.labels),
        "centers": isinstance(head, Nearest),
        "learns": bool(program.counts),
        "votes": isinstance(head, Vote),
        "averages": isinstance(head, Average),
        "largest_log": isinstance(head, Average) and head.is_log and LARGEST_LOG,
        "never_negative": isinstance(head, Average) and head.least == 0,
        "monitors": isinstance(head, Monitor),
    }
    limit = inf
    if isinstance(head, Nearest):
        limit = inf if head.max_distance is None else float(head.max_distance)
    elif isinstance(head, Monitor):
        facts["k"], limit = head.k, float(head.limit)
    else:
        facts.update({"k": head.k, f"{head.weights}_weights": True})
    return {**facts, "limit": limit, "has_limit": limit < inf}


def render(template: str, facts: Mapping[str, Any], number: Callable[[float], str]) -> str:
    """The template with its `$names` filled in. `number` writes a float.

    The lines between `@if a or b` and `@else` or `@end` are kept only if the facts say so.
    """
    lines, kept = [], [True]
    for line in template.splitlines(keepends=True):
        word, _, condition = line.strip().partition(" ")
        if word == "@if":
            kept.append(any(map(facts.get, condition.split(" or "))))
        elif word == "@else":
            kept[-1] = not kept[-1]
        elif word == "@end":
            kept.pop()
        elif all(kept):
            lines.append(line)
    texts = {name: number(fact) if type(fact) is float else fact for name, fact in facts.items()}
    return Template("".join(lines)).substitute(texts)
