"""What commands take in: files and metrics."""

import os
import stat
import sys
from argparse import Namespace
from importlib import import_module
from typing import Any
lazy from copy import copy

from ..errors import CentroidsimError, brief
from ..features.catalog import is_builtin_name, register_metric
from ..reading.sources import Source, Stream
from ..support.files import check_svg_name, refuse_other_file, refuse_read_only
from .arguments import given
lazy from ..samples import open_sample


def source_of(name: str) -> Source:
    """What a FILE argument stands for: standard input, a sample, or a path."""
    if name == "-":
        if sys.stdin is None:
            raise CentroidsimError("standard input is closed")
        return Stream(getattr(sys.stdin, "buffer", sys.stdin), "standard input")
    if name.startswith("sample:"):
        return Stream(open_sample(name.partition(":")[2]), name)
    return name


def model_options(args: Namespace) -> dict[str, Any]:
    """The flags that choose a model, as keyword arguments."""
    options = given(
        args,
        "model",
        "scale",
        "n_neighbors",
        "weights",
        "max_distance",
        "scoring",
        "max_bytes",
        "random_state",
        "ordered",
        "window",
    )
    return {**options, "metric": metric_name(args.metric)} if args.metric else options


def metric_name(given: str | None, default: str = "euclidean") -> str:
    """The name for a --metric. A `module:function` is imported, and registered under that name."""
    if given is None:
        return default
    if ":" in given and not is_builtin_name(given):
        module, _, attribute = given.partition(":")
        sys.path.append(os.getcwd())
        try:
            function = getattr(import_module(module), attribute)
        except Exception as problem:
            raise CentroidsimError(f"cannot load the metric {brief(given)}: {problem}") from None
        finally:
            sys.path.remove(os.getcwd())
        register_metric(given, _SafeMetric(function) if _is_foreign(function) else function)
    return given


def protect_files(args: Namespace) -> None:
    """Stop before a result would replace an input file, or be added to its end."""
    inputs = {
        _file_identity(name, sys.stdin)
        for name in [
            *given(args, "file", "test", "model_file", "queries").values(),
            *getattr(args, "more", ()),
        ]
    }
    if getattr(args, "svg", None):
        check_svg_name(args.svg)
    for output in given(args, "output", "svg", "update").values():
        if _file_identity(output, None) in inputs - {None}:
            raise CentroidsimError(
                f"{output} is the input file", "choose another name for the output"
            )
        refuse_read_only(output)
    if hasattr(args, "scoring") and args.output:
        refuse_other_file(args.output)
    if _file_identity("-", sys.stdout) in inputs - {None}:
        raise CentroidsimError("standard output goes to the input file", "send it to another file")


def _file_identity(name: str, stream: Any) -> object:
    """What tells an ordinary file from all others, under any name. `-` means the stream."""
    try:
        found = os.stat(stream.fileno() if name == "-" and stream else name)
    except OSError, ValueError:
        return None
    if not stat.S_ISREG(found.st_mode):
        return None
    # Some drives number every file 0, and then only its path can tell.
    by_path = None if name == "-" else os.path.normcase(os.path.realpath(name))
    return (found.st_dev, found.st_ino) if found.st_ino else by_path


def _is_foreign(function: Any) -> bool:
    is_metric = (callable(function) or hasattr(function, "fit")) and not isinstance(function, type)
    return is_metric and not str(getattr(function, "__module__", "")).startswith("centroidsim.")


class _SafeMetric:
    """A user's metric whose failure is one message and not a traceback."""

    def __init__(self, function: Any) -> None:
        self._function = function
        self.symmetric = getattr(function, "symmetric", False)
        if hasattr(function, "center"):
            self.center = function.center
        if hasattr(function, "fit"):
            self.fit = self._fit

    def _fit(self, X: Any, y: Any) -> Any:
        try:
            fitted = copy(self._function.fit(X, y))
            return _SafeMetric(fitted) if _is_foreign(fitted) else fitted
        except Exception as problem:
            raise CentroidsimError(f"the metric could not be fitted: {problem!r}") from None

    def __call__(self, a: Any, b: Any) -> Any:
        try:
            return self._function(a, b)
        except Exception as problem:
            raise CentroidsimError(
                f"the metric failed on {brief(a)} and {brief(b)}: {problem!r}"
            ) from None
