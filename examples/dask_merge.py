"""Fit parts of the data on Dask's workers and merge them. It needs `dask[distributed]`."""

from functools import reduce

from dask.distributed import Client, LocalCluster

import centroidsim as cs


def fit_part(part: cs.Dataset) -> cs.NearestCentroid:
    """On a real cluster, take a path and call `partial_fit` on each chunk of `iter_csv`."""
    return cs.NearestCentroid().fit(part)


if __name__ == "__main__":
    penguins = cs.load_penguins()
    parts = [penguins[start : start + 100] for start in range(0, len(penguins), 100)]
    cluster = LocalCluster(n_workers=2, host="127.0.0.1", dashboard_address="127.0.0.1:0")
    with cluster, Client(cluster) as client:
        merged = reduce(cs.NearestCentroid.merge, client.gather(client.map(fit_part, parts)))
    print("equal to a single fit:", merged.centroids_ == fit_part(penguins).centroids_)
