"""Coverage-guided fuzzing: `python -m tests.fuzz csv|model [libFuzzer's options]`."""

import contextlib
import io
import json
import sys
import tempfile
import warnings
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["centroidsim"]):
    from centroidsim import (
        CentroidsimError,
        CsvError,
        Dataset,
        export_c,
        export_python,
        fit_csv,
        load,
        predict_csv,
        read_csv,
    )
    from centroidsim.storage import checksum

OPTIONS = [
    {},
    {"bad_rows": "skip"},
    {"header": True},
    {"header": False},
    {"label": None},
    {"label": 0},
    {"missing": "drop"},
    {"na_values": ["-1"]},
]
TRAINED = fit_csv(io.StringIO("w,h,kind\n1,9,a\n9,1,b\n"), metric="euclidean").model


def fuzz_csv(data):
    text = data.decode("utf-8", "replace")
    with contextlib.suppress(CsvError):
        table = read_csv(io.StringIO(text, newline=""), **OPTIONS[len(data) % len(OPTIONS)])
        whole = table.with_categories()
        Dataset(whole.X, whole.y, whole.feature_names)
    with contextlib.suppress(CsvError):
        list(predict_csv(TRAINED, io.StringIO(text, newline="")))


def fuzz_model(data):
    # The checksum is put right, or nothing would get past it.
    with contextlib.suppress(ValueError, TypeError, AttributeError, RecursionError):
        document = json.loads(data)
        data = json.dumps({**document, "crc32": checksum(document)}).encode()
    path.write_bytes(data)
    with contextlib.suppress(CentroidsimError):
        model = load(path)
        getattr(model, "predict" if hasattr(model, "predict") else "transform")([[1, 2]])
        export_python(model)
        export_c(model)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.json")
        atheris.Setup(sys.argv[1:], {"csv": fuzz_csv, "model": fuzz_model}[sys.argv[1]])
        atheris.Fuzz()
