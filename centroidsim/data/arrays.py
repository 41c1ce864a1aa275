"""Answering in arrays when the question came as one. numpy is used only if the caller loaded it."""

import sys
from collections.abc import Callable
from functools import wraps
from math import nan
from typing import Any, cast

from ..errors import CentroidsimError


class Labels(list[Any]):
    """A list of classes. scikit-learn's scorers ask even a list for `tolist`."""

    def tolist(self) -> list[Any]:
        """A plain copy."""
        return list(self)


def is_array(value: Any) -> bool:
    """Whether a value is an array or a DataFrame."""
    return hasattr(value, "__array__")


def labels_array(labels: list[Any]) -> Any:
    """An array in which each label keeps its type."""
    numpy = sys.modules.get("numpy")
    if numpy is None:
        return labels
    if set(map(type, labels)) in ({str}, {int}, {float}, {bool}):
        return numpy.array(labels)
    found = numpy.empty(len(labels), dtype=object)
    for at, label in enumerate(labels):
        found[at] = label
    return found


def values_array(values: list[Any]) -> Any:
    """An array of numbers or of rows, with NaN for a gap. Any text makes it an array of objects."""
    numpy = sys.modules.get("numpy")
    if numpy is None:
        return values
    rows = values if isinstance(values[0], (list, tuple)) else [values]
    if all(set(map(type, row)) <= {float, int, bool, type(None)} for row in rows):
        return numpy.array(values, dtype=float)
    return numpy.array([[nan if x is None else x for x in row] for row in rows], dtype=object)


def values_in_kind[F: Callable[..., Any]](method: F) -> F:
    """Have a method that gives numbers or rows for `X` give an array, if `X` is one."""

    @wraps(method)
    def answering(model: Any, X: Any, *args: Any, **kwargs: Any) -> Any:
        found = method(model, X, *args, **kwargs)
        return values_array(found) if is_array(X) else found

    return cast(F, answering)


def refuse_swapped(X: Any, y: Any) -> None:
    """Refuse labels that stand where the rows should, with the rows in the labels' place."""

    def shape_of(value: Any) -> tuple[int, ...]:
        if type(value) is list and value:
            return (len(value), len(value[0])) if type(value[0]) in (list, dict) else (len(value),)
        return tuple(getattr(value, "shape", ()))

    is_flat = type(X) is not list or (X and isinstance(X[0], (str, int, float)))
    if is_flat and len(shape_of(X)) == 1 and shape_of(y)[1:] > (is_array(y),):
        raise CentroidsimError("X and y are swapped", "give the rows first, as in fit(X, y)")


def notes_arrays[F: Callable[..., Any]](fit: F) -> F:
    """Have a method that fits note whether it was given arrays, for `classes_` and `labels_`."""

    @wraps(fit)
    def fitting(model: Any, X: Any, y: Any = None, *args: Any, **kwargs: Any) -> Any:
        if not hasattr(model, "note_arrays"):
            raise CentroidsimError(
                "the model's name needs brackets, as in NearestCentroid().fit(X, y)"
            )
        refuse_swapped(X, y)
        fitted = fit(model, X, y, *args, **kwargs)
        model.note_arrays(is_array(X) or is_array(y))
        return fitted

    return cast(F, fitting)
