"""Models, labels and cells in JSON, so that each comes back with its type."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable
from math import isfinite
from typing import Any

from ..averages import Total
from ..core.calibration import Confidence, Ranges
from ..core.card import Card
from ..core.domain import Box, Domain
from ..core.drift import Shares
from ..core.heads import HEADS
from ..data.cells import all_finite, to_builtin
from ..data.items import Item, Sparse
from ..data.labels import sort
from ..errors import CentroidsimError, brief
from ..estimators.base import Estimator
from ..estimators.predictors import FittedClassifier, FittedRegressor
from ..features.basic import FEATURE_KINDS
from ..features.mapping import RowMap
from ..features.parsers import PARSER_KINDS
from ..metrics import Metric
from ..support.progress import tracked
from ..support.records import Record

_PARTS: dict[str, Any] = {
    kind.__name__: kind
    for kind in (
        *FEATURE_KINDS,
        *PARSER_KINDS,
        RowMap,
        Total,
        *HEADS,
        Confidence,
        Ranges,
        Card,
        Domain,
        Box,
        Shares,
        Item,
    )
}


def encode(value: Any) -> Any:
    """A value in JSON's types. Tuples, infinity, models and their parts are tagged."""
    kind = type(value)
    if value is None or kind in (str, bool) or (kind is int and value.bit_length() < 10_000):
        return value
    if kind is float:
        return value if isfinite(value) else {"$float": repr(value)}
    if kind is list:
        kinds = set(map(type, value))
        if kinds <= {str, type(None)} or (kinds == {float} and all_finite(value)):
            return value
        return list(map(encode, _tracked_if_long(value, "saving")))
    if kind is tuple:
        return {"$tuple": list(map(encode, value))}
    if kind in (Sparse, Counter, set):
        keys = sort(value)
        values = [value[key] for key in keys] if isinstance(value, dict) else None
        return {"$terms": encode([kind.__name__, keys, values])}
    if kind is Record:
        return {key: encode(part) for key, part in value.items()}
    if kind is _PARTS.get(kind.__name__):
        fields: dict[str, Any] = {
            name: [] if part == () else part for name, part in value._asdict().items()
        }
        return encode(Record(kind=kind.__name__, **fields))
    if kind is _model_class(kind.__name__):
        return {"type": kind.__name__, **encode(value.to_record())}
    if hasattr(value, "tolist"):
        return encode(to_builtin(value))
    shown = "a number so large" if kind is int else brief(value)
    raise CentroidsimError(
        f"cannot write {shown} so that it comes back as a {kind.__name__}",
        "use centroidsim's own models, and labels and cells that are text, numbers, True, False, "
        "or tuples of those",
    )


def decode(
    value: Any, metric: str | Metric | None = None, upgrade: Callable[[Record], None] | None = None
) -> Any:
    """The reverse of `encode`. `metric` is the user's own, for a model that needs it.

    `upgrade` brings each model's record from an older format to this one.
    """
    if isinstance(value, list):
        if {list, dict}.isdisjoint(map(type, value)):
            return value
        return [
            decode(item, metric, upgrade) for item in _tracked_if_long(value, "reading the model")
        ]
    if not isinstance(value, dict):
        return value
    if "$float" in value:
        return float(value["$float"])
    if "$tuple" in value:
        return tuple(map(decode, value["$tuple"]))
    if "$terms" in value:
        name, keys, values = decode(value["$terms"])
        make: Any = {"Sparse": Sparse.of, "Counter": Counter, "set": set}[name]
        return make(keys if values is None else dict(zip(keys, values)))
    record = Record({key: decode(part, metric, upgrade) for key, part in value.items()})
    if "kind" in record:
        return _PARTS[record.pop("kind")](**record)
    if "type" not in record:
        return record
    if upgrade:
        upgrade(record)
    kind = _model_class(record["type"])
    if kind is None:
        raise CentroidsimError(f"there is no kind of model called {brief(record['type'])}")
    return kind.from_record(record, metric)


def _model_class(name: str) -> type[Estimator] | None:
    """The model class of this name. Every public one can be saved, with no list here."""
    for holder in FittedClassifier, FittedRegressor:
        if name == holder.__name__:
            return holder
    kind = getattr(sys.modules[__name__.rsplit(".", 2)[0]], name, None)
    return kind if isinstance(kind, type) and issubclass(kind, Estimator) else None


def _tracked_if_long(items: list[Any], doing: str) -> Iterable[Any]:
    return tracked(items, doing) if len(items) > 1000 else items
