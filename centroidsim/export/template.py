"""Filling in a template of source code with what a program needs, and leaving out the rest."""

import re
from collections.abc import Callable, Mapping
from math import inf, log
from string import Template
from typing import Any

from ..core.heads import Average, Monitor, Nearest, Vote
from ..errors import CentroidsimError, check_count
from ..features.windows import CORRELATION, FARTHEST_PAIR, MOMENTS, STATISTICS, with_sum
from .program import Program
from .tables import Tables

_MOST_SPARE = 100


def facts_of(program: Program, tables: Tables, spare: int) -> dict[str, Any]:
    """The numbers that the templates use, and the truths that decide which lines they keep."""
    memory, head, names = program.memory, program.head, tables.by_name
    if check_count("spare", spare, 0, _MOST_SPARE) and not program.counts:
        raise CentroidsimError(
            "only a model of averages can be taught a new class", 'fit it with {model="centroid"}'
        )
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
        "is_log": isinstance(head, Average) and head.is_log,
        "largest_log": isinstance(head, Average) and head.is_log and log(head.most),
        "never_negative": isinstance(head, Average) and head.least == 0,
        "monitors": isinstance(head, Monitor),
        "spare": spare,
        "all_rows": len(memory.points) + spare,
        "boxes": len(program.bounds.boxes),
        "watched": len(program.bounds.columns),
        "spare_boxes": bool(spare and program.bounds.boxes),
    }
    if windows := program.windows:
        facts.update(
            window=windows.size or windows.length_,
            channels=windows.n_features_in_,
            statistics=len(STATISTICS),
            stretches=windows.parts,
            per_channel=len(STATISTICS) + windows.parts,
            history=max(statistic.lag for statistic in STATISTICS),
            farthest_pair=FARTHEST_PAIR,
        )
    limit = inf
    if isinstance(head, Nearest):
        limit = inf if head.max_distance is None else float(head.max_distance)
    elif isinstance(head, Monitor):
        facts["k"], limit = head.k, float(head.limit)
    else:
        facts.update({"k": head.k, f"{head.weights}_weights": True})
    return {**facts, "limit": limit, "has_limit": limit < inf}


def window_facts(statement: Callable[[str], str], indent: int, local: str = "") -> dict[str, str]:
    """The lines that keep a channel's `sums`, and those that turn them into features.

    `statement` writes one assignment in the language, and `local` declares a new number.
    """
    sums = [f"sums[own + {at}]" for at in range(len(STATISTICS))]
    steps = [
        f"{name} = {with_sum(step, name)}".replace("back", f"back({lag})")
        for name, (_, step, _, lag) in zip(sums, STATISTICS)
    ]
    moments = [
        f"{local}{name} = " + re.sub(r"\bs(\d)", r"sums[own + \1]", rule)
        for name, rule in MOMENTS.items()
    ]
    ends = [
        f"{name} = {with_sum(statistic.finish, name)}" for name, statistic in zip(sums, STATISTICS)
    ]
    parts = {
        "steps": steps,
        "finishes": moments + ends,
        "correlation": [with_sum(f"s = {CORRELATION}", "sums[pair]")],
    }
    return {
        name: ("\n" + " " * indent).join(map(statement, lines)) for name, lines in parts.items()
    }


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
