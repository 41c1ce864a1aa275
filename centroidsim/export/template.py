"""Filling in a template of source code with what a plan needs, and leaving out the rest."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from math import inf
from string import Template
from typing import Any

from ..models.records import Average, Centers, Lookup, Monitor, Vote
from .folding import gap_of
from .plan import Plan
from .tables import Tables


def facts_of(plan: Plan, tables: Tables) -> dict[str, Any]:
    """The numbers that the templates use, and the truths that decide which lines they keep."""
    search, last, names = plan.search, plan.last, tables.by_name
    axes, values = 0 if plan.own_axes else len(plan.axes), len(plan.features)
    facts: dict[str, Any] = {
        **dict.fromkeys([plan.formula, *names], True),
        search.metric.family: True,
        "columns": plan.columns.width,
        "rows": len(search.rows),
        "width": len(plan.cells),
        "features": values,
        "values": axes + values,
        "axes": axes,
        "own_axes": plan.own_axes,
        "first_mixed": axes + len(plan.direct),
        "mixed": len(plan.mixed),
        "first_extra": axes + values - len(plan.trend.mixed) - len(plan.alarms),
        "alarms": bool(plan.alarms),
        "numbers": plan.numbers,
        "used": plan.options.get("used"),
        "categories": plan.numbers < len(plan.cells) and plan.formula != "gower",
        "mismatch": plan.options.get("mismatch"),
        "power": plan.options.get("p"),
        "unit": plan.unit != 1 and plan.formula != "chord" and plan.unit,
        "skips_gaps": any(gap_of(feature) is None for feature in plan.direct),
        "words": len(tables.words),
        "first_code": tables.first_code,
        "unknown_code": tables.first_code - 1,
        "classes": len(tables.labels),
        "centers": isinstance(search, Centers),
        "learns": isinstance(search, Centers) and bool(search.counts),
        "votes": isinstance(search, Lookup) and isinstance(last, Vote),
        "averages": isinstance(last, Average),
        "monitors": isinstance(last, Monitor),
    }
    if isinstance(search, Lookup):
        facts.update({"k": search.k, f"{search.weights}_weights": True})
    limit = last.limit if isinstance(last, Monitor) else getattr(last, "max_distance", inf)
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
