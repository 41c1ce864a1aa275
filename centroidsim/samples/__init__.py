"""Two small public data sets that ship with the package. CREDITS.md names their makers."""

import os
from io import StringIO
from typing import Any

from ..data.dataset import Dataset
from ..errors import check_choice
from ..reading.functions import read_csv

NAMES = ("iris", "penguins")


def open_sample(name: str) -> StringIO:
    """A sample as an open text file."""
    check_choice("the sample", name, NAMES)
    # The loader can read from a zip too, and is far quicker to reach than importlib.resources.
    path = os.path.join(os.path.dirname(__file__), f"{name}.csv")
    data: bytes = __spec__.loader.get_data(path)  # type: ignore[union-attr]
    return StringIO(data.decode("utf-8"), newline="")


def load_iris(**options: Any) -> Dataset:
    """150 flowers of 3 species: sepal length and width, then petal length and width, in cm.

    `options` are those of `read_csv`.
    """
    return read_csv(open_sample("iris"), **options)


def load_penguins(**options: Any) -> Dataset:
    """333 penguins of 3 species: bill length and depth, flipper length and body mass.

    `options` are those of `read_csv`.
    """
    return read_csv(open_sample("penguins"), **options)
