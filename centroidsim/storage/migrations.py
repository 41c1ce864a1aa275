"""Bringing a model of formats 1 to 3, where each class had a saved form of its own, to format 4."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from ..averages import Total, mode, typical
from ..core.calibration import Confidence, Ranges
from ..core.card import Card
from ..core.heads import Average, Head, Monitor, Nearest, Vote
from ..core.memory import categories_in
from ..data.cells import Row
from ..data.columns import pick
from ..data.dataset import Dataset
from ..data.labels import in_order, sort
from ..data.target import measure_for
from ..errors import check_count
from ..estimators.mahalanobis import centers_along, handicaps_of
from ..estimators.novelty import usual_values_in
from ..features.basic import Category, Curve, Line, Lookup
from ..features.catalog import ONE_HOT
from ..features.mapping import RowMap
from ..support.records import Record

_KINDS = {"line": Line, "curve": Curve, "table": Lookup, "category": Category}
_MANHATTAN = "relevance", "discriminant", "manhattan on one-hot"


def upgrade(record: Record) -> None:
    """Rewrite the record of one estimator. Those inside it have been loaded already."""
    kind = record["type"]
    if kind in ("AutoClassifier", "AutoRegressor"):
        curves = [Curve(0, *lists) for lists in record["state"]["calibration"]]
        calibration = (
            Ranges(curves[0], curves[1], True)
            if kind == "AutoRegressor"
            else Confidence([], [], curves[0], True)
        )
        calibration.check()
        state, params = record["state"], record["params"]
        measure = measure_for(kind == "AutoRegressor", params.get("scoring"))
        card = Card(state["description"], measure, state["score"], state["baseline"], classes=[])
        card._replace(importances=[]).check(0, 0)
        state["best"].amend(calibration=calibration, max_bytes=params.get("max_bytes"), card=card)
    elif kind in _UPGRADES:
        state = record["state"]
        state["model"] = model = Record(calibration=None, max_bytes=None, parsers=[], card=None)
        if "mapping" in state:
            name = record["params"].get(
                "metric", "mahalanobis" if kind == "MahalanobisCentroid" else "reduced"
            )
            measure = (
                "gower" if name == "gower" else "manhattan" if name in _MANHATTAN else "euclidean"
            )
            mismatch = 2.0 if name in ONE_HOT else 1.0
            model["space"] = Record(
                metric=name, mapping=_map(state["mapping"]), measure=measure, mismatch=mismatch
            )
        else:
            taught = state.get("taught") and Record(zip(("rows", "labels"), state["taught"]))
            model["space"] = Record(
                metric=record["params"]["metric"], fill=state.get("fill"), taught=taught
            )
        model["memory"], model["head"] = _UPGRADES[kind](record, state)
        if "precisions" in record:
            curves = [Curve(0, [1.0], [x]) for x in record["precisions"]]
            usual = Curve(0, [1.0], [sum(record["precisions"]) / len(curves)])
            model["calibration"] = Confidence(model["head"].classes, curves, usual)
        record["type"] = kind.replace("Prototype", "Fitted")


def _nearest_centroid(record: Record, state: Record) -> tuple[Record, Head]:
    classes = state["classes"]
    head = Nearest(classes, record["params"]["max_distance"])
    if "sums" in state:
        # Format 1 knew no gaps, so a count for each class was also the count for each column.
        counts = state.get("column_counts") or [
            [n] * len(s) for n, s in zip(state["counts"], state["sums"])
        ]
        return Record(totals=list(map(Total, state["counts"], counts, state["sums"]))), head
    rows, mapping = state["centroids"], state["model"]["space"].get("mapping")
    mixed = state["mixed"] if mapping and mapping.mixed else []
    return _centers(state.get("points", rows), rows, mixed=mixed, skips_gaps=True), head


def _mahalanobis(record: Record, state: Record) -> tuple[Record, Head]:
    axes, counts, params = state["mapping"][2], state["counts"], record["params"]
    means = [Total(n, [n] * len(sums), sums).mean() for n, sums in zip(counts, state["sums"])]
    own_axes = bool(params["own_spread"] and axes)
    memory = _centers(
        centers_along(axes, means, own_axes),
        state["typical"],
        counts=counts,
        categories=state["categories"],
        mixed=means,
        handicaps=handicaps_of(
            [1.0] * len(counts) if params["class_weight"] else counts, state["volumes"]
        ),
        own_axes=own_axes,
    )
    return memory, Nearest(state["classes"], temperature=2.0)


def _prototypes(record: Record, state: Record) -> tuple[Record, Head]:
    parts = {name: state[name] for name in ("targets", "counts", "categories")}
    memory = _centers(state["points"], state["typical"], **parts)
    if "classes" in state:
        return memory, Nearest(state["classes"], temperature=state["temperature"])
    return memory, Average(
        min(4, len(state["points"])), "linear", state["trend"] and _map(state["trend"])
    )


def _neighbors(record: Record, state: Record) -> tuple[Record, Head]:
    memory = Record({name: state.get(name) for name in ("rows", "labels", "names", "row_numbers")})
    memory.update(groups=None, time_order=0, sampled_share=1.0)
    params, k = record["params"], record["params"]["n_neighbors"]
    if "limit" in state:
        state["is_thinned"] = "usual_values" in state
        usual = (
            dict(state["usual_values"])
            if state["is_thinned"]
            else usual_values_in(Dataset(state["rows"]))
        )
        return memory, Monitor(
            min(k, len(state["rows"]) - 1), state["limit"], list(usual), list(usual.values())
        )
    if "trend" in state:
        return memory, Average(k, params["weights"], state["trend"] and _map(state["trend"]))
    classes, counts = in_order(state["labels"]), Counter(state["labels"])
    return memory, Vote(
        classes,
        k,
        params["weights"],
        [1 / counts[c] for c in classes if params.get("class_weight")],
    )


def _k_means(record: Record, state: Record) -> tuple[Record, Head]:
    centers = state["centers"]
    _add_fill(record, lambda: pick(centers, state["labels"]))
    return _centers(centers, state.get("in_units", centers)), Nearest(list(range(len(centers))))


def _dbscan(record: Record, state: Record) -> tuple[Record, Head]:
    rows, labels = state["core_rows"], pick(state["labels"], state["cores"])
    _add_fill(record, lambda: rows or [[0.0] * check_count("width", record["width"], rows=10**7)])
    order = [at for _, at in sort(zip(rows, range(len(rows))))]
    points = pick(rows, order)
    memory = _centers(points, [] if "mapping" in state else points, targets=pick(labels, order))
    return memory, Nearest(in_order(labels), record["params"]["eps"], too_far=-1)


def _add_fill(record: Record, rows: Callable[[], list[Row]]) -> None:
    """In format 1 the training rows are gone, so the centres give the nearest thing to a mean."""
    space = record["state"]["model"]["space"]
    if "mapping" not in space and space["fill"] is None:
        space["fill"] = (
            mode(rows()) if space["metric"] in ("hamming", "jaccard") else typical(rows())
        )


def _centers(points: list[Row], rows: list[Row], **parts: Any) -> Record:
    usual = Record(
        targets=list(range(len(points))),
        counts=[],
        mixed=[],
        handicaps=[],
        own_axes=False,
        skips_gaps=False,
    )
    usual["categories"] = list(categories_in(rows).items())
    return Record(usual, points=points, rows=None if rows is points else rows, **parts)


def _map(lists: list[Any]) -> RowMap:
    direct, mixed, axes = lists
    direct, mixed = (
        [_KINDS[kind](at, *arguments) for kind, at, arguments in part] for part in (direct, mixed)
    )
    return RowMap(direct, mixed, axes)


_UPGRADES: dict[str, Callable[[Record, Record], tuple[Record, Head]]] = {
    "NearestCentroid": _nearest_centroid,
    "MahalanobisCentroid": _mahalanobis,
    "PrototypeClassifier": _prototypes,
    "PrototypeRegressor": _prototypes,
    "KNeighborsClassifier": _neighbors,
    "KNeighborsRegressor": _neighbors,
    "NoveltyDetector": _neighbors,
    "KMeans": _k_means,
    "DBSCAN": _dbscan,
}
