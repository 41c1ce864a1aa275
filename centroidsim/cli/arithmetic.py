"""The arithmetic behind `classify`, written out for a student to check."""

from collections.abc import Iterator, Sequence
from math import degrees
from typing import Any

from .. import formulas
from ..classroom import nearest_centroid
from ..data.cells import Row
from ..data.columns import pick
from ..data.labels import grouped
from ..workflows.classifying import Classified


def show_work(result: Classified, at: int) -> Iterator[str]:
    """The lines of arithmetic for the vector at this place."""
    if result.averages:
        return _to_averages(result.queries[at], result.averages, result.classes)
    return _to_neighbors(result, at)


def _to_neighbors(result: Classified, at: int) -> Iterator[str]:
    """Lines that go from each metric's nearest rows, through their distances, to the vote."""
    for metric, verdict in result.verdicts[at].items():
        if not (voters := result.voters(metric, at)):
            continue
        query = result.point(metric, at)
        yield ""
        yield f"the {len(voters)} nearest rows by {metric}:"
        for row, point, label, distance, _ in voters:
            yield f"  row {row}, {label}: {_distance(metric, query, point, distance)}"
        yield "the vote:"
        for label, votes in grouped((v.vote for v in voters), (v.label for v in voters)).items():
            yield f"  {label}: {_sum('{0}', votes)}" + f" = {sum(votes):.6g}" * (len(votes) > 1)
        is_tied = list(verdict.values.values()).count(verdict.values[verdict.winner]) > 1
        yield (
            f"  {verdict.winner} wins"
            + ", since it has the nearest row of those that tie" * is_tied
        )


def _distance(metric: str, q: Row, row: Row, distance: float) -> str:
    if metric == "angle":
        lengths = f"{formulas.safe_norm(q):.6g} * {formulas.safe_norm(row):.6g}"
        return f"acos({formulas.dot(q, row):.6g} / ({lengths})) = {degrees(distance):.3f} degrees"
    if metric == "euclidean":
        return f"sqrt({_sum('({0} - {1})^2', q, row)}) = {distance:.6g}"
    if metric == "manhattan":
        return f"{_sum('|{0} - {1}|', q, row)} = {distance:.6g}"
    return f"{distance:.6g}"


def _to_averages(query: Row, centroids: Sequence[Row], classes: Sequence[Any]) -> Iterator[str]:
    """Lines that go from the query q and each class average c to the three distances."""
    kept = [at for at, value in enumerate(query) if value is not None]
    query, centroids = pick(query, kept), [pick(centroid, kept) for centroid in centroids]
    q_length = formulas.safe_norm(query)
    yield ""
    yield f"q = {_vector(query)}"
    yield f"|q| = sqrt({_sum('{0}^2', query)}) = {q_length:.6g}"
    for label, c in zip(classes, centroids):
        product, c_length = formulas.dot(query, c), formulas.safe_norm(c)
        straight = formulas.safe_euclidean(query, c)
        gaps = [abs(x - y) for x, y in zip(query, c)]
        yield ""
        yield f"{label}: c = {_vector(c)}"
        yield f"  q.c       = {_sum('{0}*{1}', query, c)} = {product:.6g}"
        yield f"  |c|       = sqrt({_sum('{0}^2', c)}) = {c_length:.6g}"
        if q_length and c_length:
            cosine = formulas.safe_cosine_similarity(query, c)
            angle = degrees(formulas.angle(query, c))
            yield f"  cosine    = {product:.6g} / ({q_length:.6g} * {c_length:.6g}) = {cosine:.8g}"
            yield f"  angle     = acos({cosine:.8g}) = {angle:.3f} degrees"
        else:
            yield "  angle     = undefined, because a zero vector has no direction"
        yield f"  euclidean = sqrt({_sum('({0} - {1})^2', query, c)})"
        yield f"            = sqrt({formulas.dot(gaps, gaps):.6g}) = {straight:.6g}"
        yield f"  manhattan = {_sum('|{0} - {1}|', query, c)}"
        yield f"            = {_sum('{0}', gaps)} = {formulas.manhattan(query, c):.6g}"
    yield ""
    averages = dict(zip(classes, centroids))
    directions = {label: c for label, c in averages.items() if q_length and any(c)}
    if directions:
        yield f"the least angle is to {nearest_centroid(directions, query, formulas.angle)}"
    for name, distance in ("euclidean", formulas.safe_euclidean), ("manhattan", formulas.manhattan):
        yield f"the least {name} distance is to {nearest_centroid(averages, query, distance)}"


def _vector(values: Row) -> str:
    return "(" + ", ".join(f"{value:.6g}" for value in values) + ")"


def _sum(term: str, *vectors: Row) -> str:
    written = ([f"({x:.6g})" if x < 0 else f"{x:.6g}" for x in values] for values in zip(*vectors))
    return " + ".join(term.format(*values) for values in written)
