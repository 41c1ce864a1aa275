"""A metric is any function of two rows. This one is the Canberra distance."""

from __future__ import annotations

import centroidsim as cs


def canberra(a: list[float], b: list[float]) -> float:
    """Each gap as a share of the values' size, so that no column's unit matters."""
    return sum(abs(x - y) / (abs(x) + abs(y)) for x, y in zip(a, b) if x or y)


print(f"canberra([1, 2], [3, 2]) = {canberra([1, 2], [3, 2])}")

cs.register_metric("canberra", canberra)
penguins = cs.load_penguins()
for metric in "euclidean", "canberra":
    print(f"{metric}: {cs.NearestCentroid(metric).fit(penguins).score(penguins):.0%} right")
