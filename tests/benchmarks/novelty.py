"""`NoveltyDetector` beside an isolation forest: `python -m tests.benchmarks.novelty FOLDER`.

Each is fitted on the commonest class of each FOLDER/classes/NAME.train.csv, and must tell the other
classes from it in NAME.test.csv.
"""

import argparse
import warnings
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import pandas
from sklearn.ensemble import IsolationForest
from sklearn.metrics import roc_auc_score

import centroidsim as cs

from .accuracy import PREPARING


def measure(train, folder):
    """Our AUC, the forest's, and our share of false alarms."""
    test, tools = str(train).replace(".train.", ".test."), {}
    exec(PREPARING, tools)
    (X, y), (queries, truth) = tools["read"](train), tools["read"](test)
    usual, path = y.mode()[0], Path(folder, "usual.csv")
    cells = pandas.read_csv(train, dtype=str, keep_default_na=False)
    cells[y == usual].drop(columns="target").to_csv(path, index=False)
    model = cs.fit_csv(path, label=None, header=True).model
    # A row with no answer is counted as ordinary.
    rows = [d or 0 for batch in cs.predict_csv(model, test) for d in batch.answers["distance"]]
    forest = tools["prepared"](X, IsolationForest(random_state=0)).fit(X[y == usual])
    return (
        roc_auc_score(truth != usual, rows),
        roc_auc_score(truth == usual, forest.score_samples(queries)),
        mean(d > model.limit_ for d, label in zip(rows, truth) if label == usual),
    )


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.novelty", description=__doc__)
    parser.add_argument("folder", type=Path)
    tables = sorted(parser.parse_args().folder.glob("classes/*.train.csv"))
    warnings.simplefilter("ignore")
    with TemporaryDirectory() as folder:
        ours, forest, alarms = map(mean, zip(*(measure(train, folder) for train in tables)))
    print(f"Mean AUC over {len(tables)} tables: ours {ours:.3f}, isolation forest {forest:.3f}.")
    print(f"False alarms: {alarms:.1%}, where 1% was asked for.")


if __name__ == "__main__":
    main()
