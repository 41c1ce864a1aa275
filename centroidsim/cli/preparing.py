"""From flags to fitted steps: scaling, one-hot encoding, and a classifier."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..averages import mean
from ..data.cells import Row
from ..data.dataset import Dataset
from ..errors import CentroidsimError, brief
from ..formulas import euclidean
from ..metrics import resolve
from ..models.centroid import NearestCentroid
from ..reading.convert import Schema
from ..reading.table import Table
from .terminal import remark

_DOMINANT_SHARE = 0.9
_SAMPLE_ROWS = 200


def transformers(schema: Schema, scale: str | None, unknown: str = "error") -> list[Any]:
    """The unfitted steps for a file. Scaling comes first, so that one-hot columns stay 0 or 1."""
    text, numeric = schema.places(text=True), schema.places(text=False)
    steps: list[Any] = []
    if numeric and scale in ("minmax", "standard"):
        from ..transforms.scaling import MinMaxScaler, StandardScaler

        steps.append((MinMaxScaler if scale == "minmax" else StandardScaler)(columns=numeric))
    if text:
        from ..transforms.encoding import OneHotEncoder

        steps.append(OneHotEncoder(columns=text, handle_unknown=unknown))
    return steps


def feature_names(schema: Schema, steps: Sequence[Any]) -> list[str]:
    """The features' names, or their indexes in a file with no header, after these fitted steps."""
    names = schema.feature_names()
    for step in steps:
        names = step.get_feature_names_out(names)
    return names


def through(steps: Sequence[Any], data: Dataset) -> Dataset:
    """The rows after these fitted steps."""
    for step in steps:
        data = step.transform(data)
    return data


def one_through(steps: Sequence[Any], row: Row) -> Row:
    """One row after these fitted steps."""
    for step in steps:
        row = step.transform_one(row)
    return row


def prepared(
    data: Dataset, table: Table, args: Namespace, metric: str
) -> tuple[Dataset, list[Any]]:
    """The rows ready for measuring, and the steps that made them so."""
    schema = table.plan.schema
    suggest_scaling(data.X[:: 1 + len(data) // _SAMPLE_ROWS], schema, args, metric)
    steps = [step.fit(data) for step in transformers(schema, args.scale)]
    return through(steps, data), steps


def classifier(kind: str | None, metric: str, args: Namespace) -> Any:
    """An unfitted model for --model."""
    if kind == "knn":
        from ..models.knn import KNeighborsClassifier

        k = 5 if args.k is None else args.k
        return KNeighborsClassifier(k, metric=metric, weights=args.weights or "uniform")
    return NearestCentroid(metric, max_distance=getattr(args, "max_distance", None))


def refuse_unused_flags(args: Namespace) -> None:
    """Stop if a flag was given that the chosen model would ignore."""
    if args.model != "knn" and (args.k is not None or args.weights):
        raise CentroidsimError("-k and --weights are for --model knn")
    if args.model == "knn" and getattr(args, "max_distance", None) is not None:
        raise CentroidsimError("for knn, give --max-distance to predict and not to fit")


def fit_file(table: Table, model: Any, args: Namespace, hint: bool = True) -> list[Any]:
    """Fit a model on a file, and give the fitted steps before it. Means take constant memory."""
    if not isinstance(model, NearestCentroid) or resolve(model.metric).class_center != "mean":
        data, steps = prepared(table.read(), table, args, model.metric)
        model.fit(data)
        return steps
    steps, sample = transformers(table.plan.schema, args.scale), list[Row]()
    chunks = _sampled(table.chunks(), sample)
    for chunk in _after_fitting(steps, chunks) if steps else chunks:
        model.partial_fit(chunk)
    if hint:
        suggest_scaling(sample, table.plan.schema, args, str(model.metric))
    return steps


def suggest_scaling(sample: Sequence[Row], schema: Schema, args: Namespace, metric: str) -> None:
    """Say so if one column holds nearly all of the variance."""
    numeric = schema.places(text=False)
    if args.scale or metric in ("hamming", "jaccard") or not numeric or len(schema.features) < 2:
        return
    rows = [[row[at] for at in numeric] for row in sample if None not in row]
    if not rows:
        return
    spreads = [euclidean(c, [m] * len(c)) for c, m in zip(zip(*rows), mean(rows))]
    # A one-hot column adds about a half to each row's squared distance from the mean.
    whole = euclidean(
        [*spreads, (len(schema.text) * len(rows) / 2) ** 0.5], [0.0] * (len(spreads) + 1)
    )
    if whole and (share := (max(spreads) / whole) ** 2) > _DOMINANT_SHARE:
        column = schema.key(schema.features[numeric[spreads.index(max(spreads))]])
        remark(
            f"hint: column {brief(column)} all but decides the distances ({share:.1%} of the "
            "variance); --scale standard or --scale minmax gives every column a say"
        )


def _sampled(chunks: Iterable[Dataset], sample: list[Row]) -> Iterator[Dataset]:
    """The chunks, while `sample` is filled with a few evenly spread rows."""
    stride, seen = 1, 0
    for chunk in chunks:
        while seen + len(chunk) > stride * _SAMPLE_ROWS:
            stride *= 2
            del sample[1::2]
        sample += chunk.X[-seen % stride :: stride]
        seen += len(chunk)
        yield chunk


def _after_fitting(steps: list[Any], chunks: Iterable[Dataset]) -> Iterator[Dataset]:
    """The chunks, transformed. The steps must see them all first, so they wait on disk."""
    import pickle
    from tempfile import SpooledTemporaryFile

    with SpooledTemporaryFile(max_size=1 << 21) as spool:
        count = 0
        for chunk in chunks:
            for step in steps:
                step.partial_fit(chunk)
            pickle.dump(chunk, spool)
            count += 1
        spool.seek(0)
        for _ in range(count):
            yield through(steps, pickle.load(spool))
