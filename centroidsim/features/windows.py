"""The features of a window of samples. Each is one running sum, so a board keeps few samples.

They are written once, as arithmetic that is both Python and C. The library compiles it, and the
exports paste it in. `x` is a sample less the window's first, which spares 32-bit sums their digits.
"""

import itertools
import re
from collections.abc import Sequence
from functools import cache
from math import fabs, fmax, sqrt
from operator import mul
from typing import Any, NamedTuple

from ..data.cells import Row

FARTHEST_PAIR = 11


class Statistic(NamedTuple):
    """`step` gives the sum `s` after one more sample, where `back` is the one `lag` before it.

    `finish` gives the feature, from that sum and the channel's `MOMENTS` over `n` samples.
    """

    name: str
    step: str
    finish: str
    lag: int = 0


MOMENTS = {"mean": "s0 / n", "var": "fmax(0, s1 / n - mean * mean)", "cube": "s2 / n"}
"""From the first three sums of a channel."""
STATISTICS = [
    Statistic("mean", "s + x", "first + mean"),
    Statistic("deviation", "s + x * x", "sqrt(var)"),
    Statistic(
        "skew", "s + x * x * x", "ratio(cube - mean * (3 * var + mean * mean), var * sqrt(var))"
    ),
    Statistic(
        "kurtosis",
        "s + x * x * x * x",
        "ratio(s / n - mean * (4 * cube - mean * (6 * var + 3 * mean * mean)), var * var)",
    ),
    Statistic("minimum", "fmin(s, x)", "first + s"),
    Statistic("maximum", "fmax(s, x)", "first + s"),
    Statistic("mean step", "s + fabs(x - back)", "ratio(s, n - 1)", 1),
    *(
        Statistic(
            f"autocorrelation at lag {lag}",
            "s + (x - back) * (x - back)",
            f"1 - ratio(s, 2 * var * (n - {lag}))",
            lag,
        )
        for lag in (1, 2, 4, 8, 16)
    ),
]
CORRELATION = "ratio(s / n - means[a] * means[b], sqrt(vars[a]) * sqrt(vars[b]))"
"""Of the channels `a` and `b`, where `s` is the sum of their products."""
OF_SIZE = "mean", "deviation", "minimum", "maximum", "mean step"
"""These are in the channel's own units, and so can show that a window is unusual."""


def window_feature_names(channels: Sequence[str], parts: int) -> list[str]:
    """Each channel's statistics and stretches in turn, and then each pair's correlation."""
    stretches = [f"mean in part {n + 1}" for n in range(parts)]
    own = [*(statistic.name for statistic in STATISTICS), *stretches]
    pairs = [f"{a}: correlation with {b}" for a, b in _pairs(channels)]
    return [f"{channel}: {name}" for channel in channels for name in own] + pairs


def window_features(channels: Sequence[Row], parts: int) -> list[float]:
    """The features of a window, given by channel. They include the means of so many
    equal `parts`."""
    n, row, means, variances = len(channels[0]), [], [], []
    shifted = [[x - first for x in channel] for channel in channels for first in channel[:1]]
    starts = [at * n // parts for at in range(parts + 1)]
    stretches = [(a, max(b, a + 1)) for a, b in itertools.pairwise(starts)]
    of_channel, of_pair = _compiled()
    for channel, xs in zip(channels, shifted):
        mean, variance, *features = of_channel(xs, channel[0], n)
        row += features + [channel[0] + sum(xs[a:b]) / (b - a) for a, b in stretches]
        means.append(mean)
        variances.append(variance)
    pairs = _pairs(range(len(channels)))
    return row + [
        of_pair(sum(map(mul, shifted[a], shifted[b])), n, means, variances, a, b) for a, b in pairs
    ]


def with_sum(arithmetic: str, name: str) -> str:
    """Some arithmetic, with another name for its sum."""
    return re.sub(r"\bs\b", name, arithmetic)


def _pairs(items: Sequence[Any]) -> list[Any]:
    """Each pair of channels or, of very many, each with the next few."""
    return [(a, b) for at, a in enumerate(items) for b in items[at + 1 : at + 1 + FARTHEST_PAIR]]


@cache
def _compiled() -> tuple[Any, Any]:
    lags = sorted({statistic.lag for statistic in STATISTICS} - {0})
    sums = [f"s{at}" for at in range(len(STATISTICS))]
    # Until there is a sample so far back, the sample itself stands in, which adds nothing.
    earlier = ", ".join(f"xs[:{lag}] + xs" for lag in lags)
    lines = [
        "def of_channel(xs, first, n):",
        f"    {' = '.join(sums)} = 0.0",
        f"    for x, {', '.join(f'back{lag}' for lag in lags)} in zip(xs, {earlier}):",
    ]
    for name, (_, step, _, lag) in zip(sums, STATISTICS):
        step = step.replace("fmin(s, x)", "x if x < s else s").replace(
            "fmax(s, x)", "x if x > s else s"
        )
        lines.append(f"        {name} = {with_sum(step, name).replace('back', f'back{lag}')}")
    lines += [f"    {name} = {arithmetic}" for name, arithmetic in MOMENTS.items()]
    finished = (with_sum(statistic.finish, name) for name, statistic in zip(sums, STATISTICS))
    lines += [
        f"    return mean, var, {', '.join(finished)}",
        "def of_pair(s, n, means, vars, a, b):",
    ]
    names: dict[str, Any] = {"sqrt": sqrt, "fabs": fabs, "fmax": fmax, "ratio": _ratio}
    exec("\n".join([*lines, f"    return {CORRELATION}"]), names)
    return names["of_channel"], names["of_pair"]


def _ratio(a: float, b: float) -> float:
    return a / b if b > 0 else 0.0
