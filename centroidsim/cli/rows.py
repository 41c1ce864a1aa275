"""How commands point at a file's rows, and save pictures of them."""

from argparse import Namespace
from typing import Any

from ..data.columns import Columns, locate
from ..data.dataset import Dataset
from ..reading.options import name_or_index
from .arguments import given
from .terminal import remark


def identity_header(data: Dataset) -> list[str]:
    """The headings for `identity`."""
    return ["row", "line", *["name"] * bool(data.names), *["label"] * bool(data.y)]


def identity(data: Dataset, row: int) -> list[Any]:
    """A row's number, its line in the file, and its name and label if it has them."""
    return [
        data.number_of(row),
        *(items[row] for items in (data.lines, data.names, data.y) if items),
    ]


def called(data: Dataset, row: int) -> str:
    """A row's name and number, for a sentence."""
    number = f"row {data.number_of(row)}"
    return f"{data.names[row]} ({number})" if data.names and data.names[row] else number


def axes_of(data: Dataset, args: Namespace) -> dict[str, Any]:
    """The columns that -x and -y name, by their titles or their places among the features."""
    titles = data.layout.titles()
    named = {
        axis: name_or_index(name.strip(), titles) for axis, name in given(args, "x", "y").items()
    }
    return {
        axis: locate([column], Columns(len(titles), titles))[0] for axis, column in named.items()
    }


def save_figure(figure: Any, path: str) -> None:
    """Write a picture, and say so."""
    figure.save(path)
    remark(f"drew {path}")
