"""Fit on parts of a table with Dask, merge the models, and predict the parts with the result.

It starts a small cluster on this machine. For a real one, give `Client` its address.
"""

from __future__ import annotations

from functools import partial, reduce
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import dask.dataframe
import pandas
from dask.distributed import Client, LocalCluster

import centroidsim as cs

MEASUREMENTS = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
MODELS = {
    "plain": lambda: cs.NearestCentroid(),
    "scaled": lambda: cs.make_pipeline(cs.StandardScaler(), cs.NearestCentroid()),
    "Mahalanobis": lambda: cs.MahalanobisCentroid(),
}


def fit_part(name: str, part: pandas.DataFrame) -> Any:
    """One worker's share of the work. Only Mahalanobis distance takes the columns of text too."""
    columns = part.drop(columns="species") if name == "Mahalanobis" else part[MEASUREMENTS]
    return MODELS[name]().fit(columns, part["species"])


def predict_part(part: pandas.DataFrame, path: Path) -> pandas.Series:
    """Each worker loads the saved model, so the file must be where all of them can read it."""
    return pandas.Series(cs.load(path).predict(part), index=part.index, dtype=object)


def same_answers(one: Any, other: Any, table: pandas.DataFrame) -> bool:
    """Whether two models give each row the same class, at the same distance but for rounding."""
    pairs = zip(one.predict_with_distance(table), other.predict_with_distance(table))
    return all(a == b and abs(x - y) < 1e-9 for (a, x), (b, y) in pairs)


def main(client: Client, folder: str) -> None:
    penguins = cs.load_penguins().with_categories()
    table = pandas.DataFrame(penguins.X, columns=penguins.feature_names).assign(species=penguins.y)
    parts = dask.dataframe.from_pandas(table, npartitions=4)

    for name in MODELS:
        fitted = client.map(partial(fit_part, name), client.compute(parts.to_delayed()))
        model = reduce(lambda one, other: one.merge(other), client.gather(fitted))
        print(name, "is equal to a single fit:", same_answers(model, fit_part(name, table), table))

    path = Path(folder, "model.json")
    cs.save(model, path)
    found = parts.map_partitions(predict_part, path, meta=(None, object)).compute()
    agrees = list(found) == list(model.predict(table))
    print(
        f"{len(found)} rows predicted in {parts.npartitions} partitions, as on one machine:", agrees
    )


if __name__ == "__main__":
    cluster = LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with cluster, Client(cluster) as client, TemporaryDirectory() as folder:
        main(client, folder)
