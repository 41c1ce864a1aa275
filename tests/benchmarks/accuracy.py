"""`fit` with no flags beside scikit-learn: `python -m tests.benchmarks.accuracy FOLDER`.

FOLDER/classes and FOLDER/numbers hold NAME.train.csv and NAME.test.csv, with the answer in a column
named `target`. A row with no answer counts as wrong.
"""

import argparse
import csv
import io
import json
import os
import warnings
from collections import defaultdict
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import pandas
from sklearn import ensemble, linear_model, metrics, neighbors
from sklearn.model_selection import GridSearchCV

from . import untidy
from .timing import seconds
from .whole_process import job, ours

PREPARING = """
import pandas
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

def read(path):
    table = pandas.read_csv(path)
    target = table.pop("target")
    text = [name for name in table if name not in table.select_dtypes("number")]
    table[text] = table[text].astype(object).fillna("?").astype(str)
    return table, target

def prepared(table, model):
    numbers = list(table.select_dtypes("number"))
    scale = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    encode = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_pipeline(make_column_transformer((scale, numbers), remainder=encode), model)
"""
TIMED_FOREST = f"""{PREPARING}
import sys
from sklearn import ensemble
from sklearn.model_selection import cross_val_score
table, target = read(sys.argv[1])
model = prepared(table, getattr(ensemble, sys.argv[2])(random_state=0, n_jobs=-1))
cross_val_score(model, table, target, cv=5)
model.fit(table, target)
"""
COLUMNS = "Ours", "Reported", "Forest", "Boosting", "Linear", "Tuned kNN"


def peers(kind):
    linear = (
        linear_model.Ridge()
        if kind == "Regressor"
        else linear_model.LogisticRegression(max_iter=500)
    )
    grid = {"n_neighbors": [1, 3, 5, 9, 15, 25], "weights": ["uniform", "distance"]}
    return [
        getattr(ensemble, f"RandomForest{kind}")(random_state=0),
        getattr(ensemble, f"HistGradientBoosting{kind}")(random_state=0),
        linear,
        GridSearchCV(getattr(neighbors, f"KNeighbors{kind}")(), grid),
    ]


def band_errors(rows):
    """How far confidence is from accuracy, for each predicted class and tenth that has 100 rows."""
    bands = defaultdict(list)
    for row in rows:
        if row["confidence"]:
            said, is_right = float(row["confidence"]), row["prediction"] == row["target"]
            bands[row["prediction"], min(9, int(said * 10))].append(said - is_right)
    return [abs(mean(errors)) for errors in bands.values() if len(errors) >= 100]


def measure(train, task, folder, bands):
    """The scores in `COLUMNS`, how well the claims held, the share of unusual rows, and our time
    and the forest's."""
    test, model = str(train).replace(".train.", ".test."), Path(folder, "model.json")
    fit = ours(
        folder, "fit", train, "--label", "target", "--task", task, "-o", model, "--format", "json"
    )
    reported = json.loads(fit().stdout)["score"]
    answered = ours(folder, "predict", model, test, "--format", "csv")().stdout.decode()
    rows = list(csv.DictReader(io.StringIO(answered)))
    if task == "numbers":
        truth, guesses = (
            [float(row[name] or 0) for row in rows] for name in ("target", "prediction")
        )
        score = metrics.r2_score(truth, guesses)
        claim = mean(
            float(r["low"] or 0) <= t <= float(r["high"] or 0) for r, t in zip(rows, truth)
        )
    else:
        score = mean(row["prediction"] == row["target"] for row in rows)
        claim = abs(mean(float(row["confidence"] or 0) for row in rows) - score)
        bands += band_errors(rows)
    unusual = mean(row["status"] == "unusual" for row in rows)
    kind, tools = "Regressor" if task == "numbers" else "Classifier", {}
    exec(PREPARING, tools)
    (X, y), tested = tools["read"](train), tools["read"](test)
    theirs = [tools["prepared"](X, peer).fit(X, y).score(*tested) for peer in peers(kind)]
    forest = job(folder, "-c", TIMED_FOREST, train, f"RandomForest{kind}")
    return [score, reported, *theirs, claim, unusual, seconds(fit), seconds(forest)]


def main():
    parser = argparse.ArgumentParser(
        prog="python -m tests.benchmarks.accuracy", description=__doc__
    )
    parser.add_argument("folder", type=Path)
    tables, times, bands = parser.parse_args().folder.resolve(), [], []
    warnings.simplefilter("ignore")
    with TemporaryDirectory() as folder:
        job(folder, "-c", PREPARING + "import sklearn.ensemble")()
        for task, claim, style in (
            ("classes", "Confidence off by", ".1%"),
            ("numbers", "Range holds", ".3f"),
        ):
            print(f"\n| Table | {' | '.join(COLUMNS)} | {claim} | Unusual |\n|" + "---|" * 9)
            results = {}
            for train in sorted(tables.glob(f"{task}/*.train.csv")):
                results[train.name.partition(".")[0]] = measure(train, task, folder, bands)
            times += [found[-2:] for found in results.values()]
            results["**Mean**"] = pandas.DataFrame(results).mean(axis=1).tolist()
            for name, found in results.items():
                cells = [
                    name,
                    *(format(score, style) for score in found[:6]),
                    f"{found[6]:.1%}",
                    f"{found[7]:.2%}",
                ]
                print(f"| {' | '.join(cells)} |", flush=True)
        if "CENTROIDSIM_DATA" in os.environ:
            print(*untidy.rows(folder), sep="\n")
    our_time, their_time = map(sum, zip(*times))
    print(f"\nIn {len(bands)} bands, confidence is off by {mean(bands):.1%} on average,", end=" ")
    print(f"and by over 8 points in {sum(error > 0.08 for error in bands)}.")
    print(f"\n`fit` took {our_time:.1f} s in all, and the forest {their_time:.1f} s.")


if __name__ == "__main__":
    main()
