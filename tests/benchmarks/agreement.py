"""How often an export gives the library's answer: `python -m tests.benchmarks.agreement FOLDER`.

FOLDER is as for `accuracy`. It needs gcc, and `micropython32` from `.ci/micropython32`.
"""

import argparse
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import pstdev

import centroidsim as cs
from centroidsim.reading.functions import read_like

from ..boards import in_c, in_python

SETTINGS = {
    "no flags": {},
    "`--max-bytes 2048`": {"max_bytes": 2048},
    "`--label none`": {"label": None, "ignore": ["target"], "task": "classes"},
    "`--metric euclidean`": {"metric": "euclidean"},
    "`--metric cosine`": {"metric": "cosine"},
    "`--model knn --scale standard`": {"model": "knn", "scale": "standard"},
    "`--model knn --metric gower`": {"model": "knn", "metric": "gower"},
}
ROWS_FOR_MICROPYTHON = 60


def differences(settings, train):
    """For C and then MicroPython, the rows that differ and the rows asked."""
    warnings.simplefilter("ignore")
    options = {"label": "target", "task": train.parent.name}
    try:
        model = cs.fit_csv(train, **{**options, **settings}).model
        known = cs.read_csv(train, **options).with_categories()
        test = read_like(str(train).replace(".train.", ".test."), known, **options)
        rows = test.select(model.feature_names_in_).X
        expected = model.predict(rows)
    except cs.CentroidsimError:
        # Cosine refuses a table that has a row of zeros.
        return 0, 0, 0, 0
    amounts = [x for x in expected if type(x) is float]
    slack = pstdev(amounts) / 1000 if amounts else None
    board = "micropython32", "-X", f"heapsize={cs.heap_bytes(model)}"
    counts = []
    for found in in_c(model, rows), in_python(model, rows[:ROWS_FOR_MICROPYTHON], *board):
        pairs = [(a, b) for (a, _), b in zip(found, expected) if a != b]
        counts += sum(None in (a, b, slack) or abs(a - b) > slack for a, b in pairs), len(found)
    return counts


def main():
    parser = argparse.ArgumentParser(
        prog="python -m tests.benchmarks.agreement", description=__doc__
    )
    parser.add_argument("folder", type=Path)
    tables = sorted(parser.parse_args().folder.glob("*/*.train.csv"))
    print("| Model from `fit` with | Rows that differ in C | In MicroPython |\n|---|---|---|")
    for name, settings in SETTINGS.items():
        with ProcessPoolExecutor() as pool:
            counts = map(sum, zip(*pool.map(partial(differences, settings), tables)))
        print("| {} | {} of {:,} | {} of {:,} |".format(name, *counts), flush=True)


if __name__ == "__main__":
    main()
