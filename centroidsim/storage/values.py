"""Labels and cells in JSON, so that each comes back with its type."""

from __future__ import annotations

from math import isfinite
from typing import Any

from ..data.cells import to_builtin
from ..errors import CentroidsimError, brief


class Damaged(Exception):
    """A file that `save` cannot have written."""


class Record(dict[str, Any]):
    """Named parts of a model, as opposed to a dict among a user's values."""


def encode(value: Any) -> Any:
    """A value in JSON's types. Tuples and infinity, which JSON lacks, are tagged."""
    kind = type(value)
    if value is None or kind in (str, bool) or (kind is int and value.bit_length() < 10_000):
        return value
    if kind is float:
        return value if isfinite(value) else {"$float": repr(value)}
    if kind is list:
        return list(map(encode, value))
    if kind is tuple:
        return {"$tuple": list(map(encode, value))}
    if kind is Record:
        return {key: encode(part) for key, part in value.items()}
    if hasattr(value, "tolist"):
        return encode(to_builtin(value))
    shown = "a number so large" if kind is int else brief(value)
    raise CentroidsimError(
        f"cannot write {shown} so that it comes back as a {kind.__name__}; "
        "labels and cells must be text, numbers, True, False, or tuples of those"
    )


def decode(value: Any) -> Any:
    """The reverse of `encode`."""
    if isinstance(value, list):
        return list(map(decode, value))
    if not isinstance(value, dict):
        return value
    if "$float" in value:
        return float(value["$float"])
    if "$tuple" in value:
        return tuple(map(decode, value["$tuple"]))
    return Record({key: decode(part) for key, part in value.items()})
