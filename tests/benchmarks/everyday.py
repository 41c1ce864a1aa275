"""Other shapes of work, beside the plain loop that a user would write. These have no targets."""

import csv
from functools import partial
from io import StringIO
from math import dist

import centroidsim as cs

from . import peers
from .data import labelled, queries
from .inner_loops import batch, each, searches
from .timing import race, row


def rows(shape):
    X, y = labelled(2_000, 784, 10, shape)
    yield from searches(X, queries(10, 784, 10, shape), targets=False)
    yield batch(cs.NearestCentroid().fit(X, y), X)
    yield batch(
        cs.NearestCentroid().fit(*labelled(5_000, 16, 1_000, shape)), queries(2_000, 16, 9, shape)
    )
    X, y = labelled(20_000, 8, 5, shape)
    model, names = cs.NearestCentroid().fit(X, y), [f"x{at}" for at in range(8)]
    plain = partial(
        peers.nearest_centres, centres=peers.tuples(model.centroids_), names=model.classes_
    )
    dicts, data = [dict(zip(names, values)) for values in X], cs.Dataset(X, y, names)
    named, own = cs.NearestCentroid().fit(data), cs.NearestCentroid(dist).fit(X, y)
    piped = cs.make_pipeline(cs.MinMaxScaler(), cs.NearestCentroid()).fit(X, y)
    lows, spans = (
        piped[0].data_min_,
        [b - a for a, b in zip(piped[0].data_min_, piped[0].data_max_)],
    )
    text = "".join(",".join(f"{x:.4f}" for x in values) + f",k{n}\n" for values, n in zip(X, y))

    def scale(values):
        return [(x - low) / span for x, low, span in zip(values, lows, spans)]

    def read():
        return [([float(x) for x in r[:-1]], r[-1]) for r in csv.reader(StringIO(text))]

    def means():
        groups = {}
        for values, label in zip(X, y):
            groups.setdefault(label, []).append(values)
        return {label: [sum(c) / len(c) for c in zip(*group)] for label, group in groups.items()}

    for job, peer, ours in (
        ("`read_csv`", read, lambda: cs.read_csv(StringIO(text))),
        ("centroid `fit`", means, partial(cs.NearestCentroid().fit, X, y)),
        ("scaler `transform`", each(scale, X), partial(piped[0].transform, X)),
        ("`predict`, Dataset", partial(plain, peers.tuples(X)), partial(named.predict, data)),
        (
            "`predict`, dict rows",
            lambda: plain([[r[n] for n in names] for r in dicts]),
            partial(named.predict, dicts),
        ),
        ("`predict`, a user's metric", partial(plain, peers.tuples(X)), partial(own.predict, X)),
        (
            "`predict_one`, dict rows",
            each(lambda r: plain([[r[n] for n in names]]), dicts),
            each(named.predict_one, dicts),
        ),
        (
            "pipeline `predict_one`",
            each(lambda r: plain([scale(r)]), X),
            each(piped.predict_one, X),
        ),
    ):
        yield row(
            f"{job}, 20,000 x 8", "unchecked loop", race(peer, ours, 3), per=len(X), notes="a row"
        )
