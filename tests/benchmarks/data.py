"""Made-up data of several shapes, all seeded."""

from random import Random

SHAPES = ("blobs", "uniform", "ties", "scales", "outlier", "outside")


def labelled(count, width, classes, shape="blobs", seed=1):
    """Rows round `classes` overlapping centres, and the number of each row's centre."""
    random = Random(width)
    centres = [[random.gauss(0, 1) for _ in range(width)] for _ in range(classes)]
    random = Random(seed)
    labels = [random.randrange(classes) for _ in range(count)]
    rows = [[random.gauss(x, 1) for x in centres[label]] for label in labels]
    if shape == "uniform":
        rows = [[random.random() for _ in row] for row in rows]
    elif shape == "ties":
        rows = [[round(x) + 9 for x in row] for row in rows]
    elif shape == "scales":
        rows = [[x * 10.0 ** (at % 7 - 3) for at, x in enumerate(row)] for row in rows]
    elif shape == "outlier":
        rows[count // 3] = [1e9] * width
    return rows, labels


def queries(count, width, classes, shape):
    """Rows like the data or, for the shape "outside", well beyond its range."""
    rows = labelled(count, width, classes, "blobs" if shape == "outlier" else shape, seed=2)[0]
    return [[x * 3 + 10 for x in row] for row in rows] if shape == "outside" else rows
