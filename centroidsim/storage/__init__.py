"""Saving a fitted model as JSON, and loading it. docs/saving.md describes the format."""

import json
import os
from binascii import crc32
from typing import Any

from ..data.schema import Schema
from ..errors import CentroidsimError, brief, require
from ..estimators.base import Estimator
from ..estimators.pipeline import steps_of
from ..features.catalog import MetricNeeded, resolve
from ..metrics import Metric
from ..support.files import MODEL_FORMAT, refuse_other_file, refuse_read_only, write_text
from ..support.records import Record
from .values import decode, encode
lazy from .migrations import upgrade

VERSION = 4
MAX_BYTES = 2**30
_DAMAGE = ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError


class _NotAModel(CentroidsimError):
    """A file that `save` cannot have written."""


def save(model: Any, path: str | os.PathLike[str]) -> None:
    """Write a fitted model or pipeline. If that fails, a file already at `path` is left whole."""
    if not isinstance(model, Estimator):
        raise CentroidsimError(f"only centroidsim's own models can be saved; got {brief(model)}")
    document = {
        "format": MODEL_FORMAT,
        "version": VERSION,
        "source": encode(model.source_),
        "model": encode(model),
    }
    # Reading it back refuses a model that `load` would, such as one changed since it was fitted.
    decode(document["model"], _own_metric(steps_of(model)[-1]))
    document["crc32"] = checksum(document)
    entries = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in document.items())
    text = "{\n" + ",\n".join(entries) + "\n}\n"
    if len(text) > MAX_BYTES:
        raise CentroidsimError(f"the model is past the limit of {MAX_BYTES:,} bytes")
    refuse_read_only(path)
    refuse_other_file(path)
    write_text(path, text)


def load(path: str | os.PathLike[str], *, metric: str | Metric | None = None) -> Any:
    """Read a saved model. Nothing named in the file is imported or run.

    A model with your own metric needs it again: registered under the same name, or as `metric`.
    """
    try:
        document = _read(path)
        model = decode(
            document["model"], metric, _upgrade if document["version"] < VERSION else None
        )
        require(isinstance(model, Estimator), "it holds no model")
        if document["source"] is not None:
            model.set_source(Schema(**document["source"]).checked(model.n_features_in_))
    except (_NotAModel, MetricNeeded) as error:
        error.path = os.fspath(path)
        raise
    except _DAMAGE as error:
        raise CentroidsimError(f"the model is damaged ({error})", path=os.fspath(path)) from None
    return model


def checksum(document: dict[str, Any]) -> str:
    """A digest of the content that does not depend on the file's spacing or order of keys."""
    content = {key: value for key, value in document.items() if key != "crc32"}
    text = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return f"{crc32(text.encode()):08x}"


def _upgrade(record: Record) -> None:
    upgrade(record)


def _own_metric(estimator: Any) -> Any:
    """The metric that a user would have to pass to `load`, if any."""
    metric = estimator.get_params().get("metric") if isinstance(estimator, Estimator) else None
    return (
        None
        if metric is None or resolve(metric).mapping and not isinstance(metric, str)
        else metric
    )


def _read(path: str | os.PathLike[str]) -> dict[str, Any]:
    size = os.path.getsize(path)
    if size > MAX_BYTES:
        raise _NotAModel(f"the file is past the limit of {MAX_BYTES:,} bytes for a model")
    try:
        with open(path, encoding="utf-8-sig") as file:
            # `read` reserves all that it is asked for, so the limit is only for a pipe, of size 0.
            document = json.loads(file.read(size or MAX_BYTES))
    except ValueError:
        raise _NotAModel("this is not a saved model, or it was cut short: it is not JSON") from None
    if not isinstance(document, dict) or document.get("format") != MODEL_FORMAT:
        raise _NotAModel("this is not a model saved by centroidsim")
    version = document.get("version")
    if type(version) is int and version > VERSION:
        raise _NotAModel(
            f"the model has format version {brief(version)}, newer than the {VERSION} "
            "that this release reads",
            "upgrade centroidsim",
        )
    if version not in range(1, VERSION + 1) or document.get("crc32") != checksum(document):
        raise _NotAModel(
            "the model was altered after it was saved", "fit it again, or use a backup"
        )
    return document
