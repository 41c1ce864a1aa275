"""The benchmarks that run inside one process, through the public API, on plain lists."""

import os
from functools import partial
from math import exp
from random import Random

import kdtree
from sklearn import neighbors as sklearn

import centroidsim as cs

from . import peers
from .data import labelled, queries
from .timing import duration, held_mib, peak_mib, race, row, seconds


def each(function, items, *args):
    return lambda: [function(item, *args) for item in items]


def centroid(shape):
    X, y = labelled(1000, 4, 3, shape)
    asked = queries(300, 4, 3, shape)
    theirs, ours = sklearn.NearestCentroid().fit(X, y), cs.NearestCentroid().fit(X, y)
    times = race(each(theirs.predict, [[q] for q in asked]), each(ours.predict_one, asked))
    yield row("centroid `predict_one`, 4 columns", "scikit-learn", times, 100, len(asked))
    for width, classes, target in (4, 3, 2), (16, 26, 1.5), (64, 10, 1):
        model = cs.NearestCentroid().fit(*labelled(2000, width, classes, shape))
        yield batch(model, queries(20_000, width, classes, shape), target)


def batch(model, asked, target=None, called=""):
    peer = partial(
        peers.nearest_centres, *map(peers.tuples, (asked, model.centroids_)), model.classes_
    )
    job = f"centroid `predict`, {called}{len(asked):,} x {len(asked[0])}"
    times = race(peer, partial(model.predict, asked))
    return row(f"{job}, {len(model.classes_)} classes", "`math.dist` loop", times, target)


def search(shape):
    for count, width in (16_000, 16), (2_000, 64), (5_000, 300):
        yield from searches(labelled(count, width, 10, shape)[0], queries(20, width, 10, shape))


def searches(X, asked, called="", targets=True):
    units = list(map(peers.unit, X))
    for metric, name, peer, target in (
        ("euclidean", "`math.dist` scan", partial(peers.nearest_euclidean, peers.tuples(X)), 4),
        (
            "cosine",
            "`math.dist` scan",
            lambda q, k: peers.nearest_euclidean(units, peers.unit(q), k),
            4,
        ),
        ("manhattan", "`sum(map(abs, ...))` scan", partial(peers.nearest_manhattan, X), 12),
    ):
        build = partial(cs.NeighborIndex, X, metric)
        times = race(each(peer, asked, 5), each(build().nearest, asked, 5), 3)
        notes = f"build {duration(seconds(build))}, {held_mib(build()):.0f} MiB"
        job = f"5 nearest, {metric}, {called}{len(X):,} x {len(X[0])}"
        yield row(job, name, times, target if targets else None, len(asked), notes)


def tree(shape):
    X, asked = labelled(100_000, 3, 10, shape)[0], queries(300, 3, 10, shape)
    theirs, ours = kdtree.create(X), cs.NeighborIndex(X)
    times = race(each(theirs.search_knn, asked, 5), each(ours.nearest, asked, 5), 3)
    yield row("5 nearest, 100,000 x 3", "`kdtree`", times, 4, len(asked))
    del theirs, ours
    times = race(partial(kdtree.create, X), partial(cs.NeighborIndex, X), 3)
    yield row("index build, 100,000 x 3", "`kdtree`", times, 8)


def bits(shape):
    random = Random(1)
    X = [[int(random.random() < 0.4) for _ in range(100)] for _ in range(8_020)]
    X, asked = X[20:], X[:20]
    for metric in "hamming", "jaccard":
        index = cs.NeighborIndex(X, metric)
        times = race(
            each(partial(peers.nearest_hamming, X), asked, 5), each(index.nearest, asked, 5), 3
        )
        yield row(f"5 nearest, {metric}, 8,000 x 100", "`sum(map(ne, ...))` scan", times, 20, 20)


def knn(shape):
    X, y = labelled(2_000, 64, 10, shape)
    asked = queries(500, 64, 10, shape)
    theirs, ours = sklearn.KNeighborsClassifier().fit(X, y), cs.KNeighborsClassifier().fit(X, y)
    times = race(each(theirs.predict, [[q] for q in asked]), each(ours.predict_one, asked), 3)
    yield row("kNN `predict_one`, 2,000 x 64", "scikit-learn", times, 2, len(asked))
    times = race(partial(theirs.predict, asked), partial(ours.predict, asked), 3)
    yield row("kNN `predict` of 500 rows, 2,000 x 64", "scikit-learn", times)


def batches(shape):
    random = Random(0)
    centres, y = (
        [[random.uniform(0, 10) for _ in range(18)] for _ in range(10)],
        [n % 10 for n in range(14_000)],
    )
    X = [[random.gauss(x, 2.5) for x in centres[label]] for label in y]
    heavy = [[x if at % 4 else exp(x / 2) for at, x in enumerate(row)] for row in X]
    marked = [[-9999.0 if random.random() < 0.02 else x for x in row] for row in X]
    for rows, called, target in (
        (X, "12,000 x 18", 8),
        (heavy, "every fourth column `exp(x / 2)`", 4),
        (marked, "2% of cells -9999", 4),
    ):
        yield _knn_batch(rows[:12_000], y[:12_000], rows[12_000:], called, target)
    X, asked = labelled(20_000, 3, 10, shape)[0], queries(10, 3, 10, shape)
    times = race(
        each(partial(peers.nearest_euclidean, peers.tuples(X)), asked, 5000),
        each(cs.NeighborIndex(X).nearest, asked, 5000),
        3,
    )
    yield row("5,000 nearest, 20,000 x 3", "`math.dist` scan", times, 0.8, len(asked))
    dense = labelled(20_000, 2, 3, shape)[0]
    for called, X in ("dense", dense), ("repeated", [[round(x) for x in point] for point in dense]):
        tenth, whole = race(
            partial(cs.DBSCAN(0.5).fit, X[:2000]), partial(cs.DBSCAN(0.5).fit, X), 3
        )
        notes = f"{whole / tenth:.1f} times the time of a tenth of the rows (target 15)"
        yield row(
            f"DBSCAN, 20,000 x 2, {called}",
            "ten times its time on a tenth",
            (10 * tenth, whole),
            notes=notes,
        )


def _knn_batch(X, y, asked, called, target):
    # The peer's time is the same for every query, so a twentieth of them is timed.
    peer, ours = race(
        each(partial(peers.nearest_euclidean, peers.tuples(X)), asked[::20], 5),
        lambda: cs.KNeighborsClassifier().fit(X, y).predict(asked),
        3,
    )
    return row(
        f"kNN `fit` and `predict` of {len(asked):,} rows, {called}",
        "`math.dist` scan",
        (20 * peer, ours),
        target,
    )


def cluster(shape):
    for count, width, k in (20_000, 4, 8), (10_000, 18, 10), (10_000, 18, 26):
        yield _kmeans(labelled(count, width, 2 * k, shape)[0], k)
    X = labelled(5_000, 2, 10, shape)[0]
    eps = cs.suggest_eps(X)
    times = race(
        partial(peers.all_neighbourhoods, peers.tuples(X), eps), partial(cs.DBSCAN(eps).fit, X), 3
    )
    small, large = (peak_mib(partial(cs.DBSCAN(1e30).fit, X[:n])) for n in (500, 2_000))
    notes = f"with all rows in reach: {small:.2f} MiB for 500 rows, {large:.2f} for 2,000"
    yield row("DBSCAN, 5,000 x 2", "all pairs by `math.dist`", times, 10, notes=notes)


def _kmeans(X, k, called=""):
    start = list(map(list, dict.fromkeys(map(tuple, X))))[:k]
    model = cs.KMeans(k, init=start, max_iter=20).fit(X)
    times = race(
        partial(peers.lloyd, *map(peers.tuples, (X, start)), model.n_iter_),
        partial(model.fit, X),
        3,
    )
    job = f"k-means, {called}{len(X):,} x {len(X[0])}, k = {k}, {model.n_iter_} rounds"
    return row(job, "Lloyd's by `math.dist`", times, 4)


def matrix(shape):
    for count, width in (333, 4), (600, 16), (400, 64):
        X = labelled(count, width, 3, shape)[0]
        ours = partial(cs.pairwise_distances, X)
        job = f"distance matrix, {count} x {width}"
        yield row(job, "generator expression", race(partial(peers.textbook_matrix, X), ours, 3), 6)
        yield row(job, "`math.dist`", race(partial(peers.dist_matrix, peers.tuples(X)), ours, 3))


def letters(shape):
    folder = os.environ.get("CENTROIDSIM_DATA")
    if folder:
        data = cs.read_csv(os.path.join(folder, "real", "letter-recognition.data"))
        yield from searches(data.X[:16_000], data.X[16_000:16_020], "letters ")
        yield batch(cs.NearestCentroid().fit(data), data.X, 1.5, "letters ")
        yield _kmeans(data.X[:10_000], 26, "letters ")
        yield _knn_batch(data.X[:16_000], data.y[:16_000], data.X[16_000:18_000], "letters", 12)
