"""`fit`, given only the label, beside skrub on tables as they were downloaded."""

import io
import json
import os
from pathlib import Path

import pandas
from sklearn import metrics

from .timing import seconds
from .whole_process import job, ours

# Each has its label, and for a log the number of last rows to test on. Others test every third row.
TABLES = {
    "bike": ("cnt", 1500),
    "flights": ("Price", 0),
    "houses": ("SalePrice", 0),
    "coffee-spectra": ("Coffee Type", 0),
}
SKRUB = """
import sys, pandas, skrub
train, test = map(pandas.read_csv, sys.argv[2:])
target = train.pop(sys.argv[1])
model = skrub.tabular_pipeline("regressor" if target.dtype.kind in "if" else "classifier")
truth = test.pop(sys.argv[1])
print(model.fit(train, target).score(test, truth))
"""


def rows(folder):
    yield "\n| Table | Ours | Reported | skrub | Our time | skrub's time |\n|" + "---|" * 6
    train, test, model = (Path(folder, name) for name in ("train.csv", "test.csv", "model.json"))
    for name, (label, last) in TABLES.items():
        path = Path(os.environ["CENTROIDSIM_DATA"], "whole", f"{name}.csv")
        header, *lines = path.read_text("utf-8").splitlines(True)
        tested = range(len(lines) - last, len(lines)) if last else range(2, len(lines), 3)
        for part, is_test in (train, False), (test, True):
            part.write_text(
                header + "".join(x for n, x in enumerate(lines) if (n in tested) == is_test)
            )
        fit = ours(folder, "fit", train, "--label", label, "-o", model, "--format", "json")
        predict, peer = (
            ours(folder, "predict", model, test, "--format", "csv"),
            job(folder, "-c", SKRUB, label, train, test),
        )
        reported, found = json.loads(fit().stdout), pandas.read_csv(io.BytesIO(predict().stdout))
        scorer = metrics.accuracy_score if reported["measure"] == "accuracy" else metrics.r2_score
        scores = scorer(found[label], found["prediction"]), reported["score"], float(peer().stdout)
        times = seconds(fit) + seconds(predict), seconds(peer)
        yield (
            f"| {name} | "
            + " | ".join([*(f"{x:.3f}" for x in scores), *(f"{x:.1f} s" for x in times)])
            + " |"
        )
