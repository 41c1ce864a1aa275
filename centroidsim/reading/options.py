"""The caller's choices, and the thresholds that the rules of this package share."""

from collections.abc import Container
from typing import Any, NamedTuple

from ..data.cells import as_list
from ..data.schema import DATE_ORDERS, check_encoding
from ..errors import CentroidsimError, brief, check_choice, listing

HEAD_ROWS = 1000
FEW = 30
NEARLY_ALL = 0.9


class Options(NamedTuple):
    """The keyword arguments of `read_csv`."""

    label: Any = "auto"
    features: Any = None
    ignore: Any = ()
    categorical: Any = ()
    header: bool | str = "auto"
    delimiter: str | None = None
    decimal: str | None = None
    encoding: str = "utf-8-sig"
    na_values: Any = ()
    missing: str = "keep"
    bad_rows: str = "error"
    case: str | None = None
    task: str = "classes"
    names: Any = None
    label_by_file: bool = False
    date_order: str | None = None
    group: Any = "auto"
    text: Any = ()

    def checked(self) -> Options:
        """The same choices, with one value made into a list wherever several are allowed."""
        check_choice("header", self.header, ("auto", True, False))
        check_choice("decimal", self.decimal, (None, ".", ","))
        check_choice("missing", self.missing, ("drop", "error", "keep"))
        check_choice("bad_rows", self.bad_rows, ("error", "skip"))
        check_choice("case", self.case, (None, "fold", "keep"))
        check_choice("task", self.task, ("classes", "numbers", "auto"))
        check_choice("date_order", self.date_order, (None, *DATE_ORDERS))
        check_choice("label_by_file", self.label_by_file, (False, True))
        if self.label_by_file and (self.label != "auto" or self.task == "numbers"):
            raise CentroidsimError(
                "each file is a class, so no column is the label", "leave out {label} and {task}"
            )
        mark = self.delimiter
        if not (
            mark is None or (isinstance(mark, str) and len(mark) == 1 and mark not in '"\r\n\0')
        ):
            raise CentroidsimError(
                f"delimiter must be one character, not a quote; got {brief(mark)}"
            )
        check_encoding(self.encoding)
        return self._replace(
            features=None if self.features is None else _several(self.features, "features"),
            ignore=_several(self.ignore, "ignore"),
            categorical=_several(self.categorical, "categorical"),
            text=_several(self.text, "text"),
            na_values=[str(marker).strip() for marker in _several(self.na_values, "na_values")],
        )

    def column_names(self) -> list[str]:
        """The columns that the caller has mentioned by name."""
        mentioned = [
            self.label,
            self.names,
            self.group,
            *(self.features or ()),
            *self.ignore,
            *self.categorical,
            *self.text,
        ]
        return [c for c in mentioned if isinstance(c, str) and c != "auto" and not _is_index(c)]


def options_from(keywords: dict[str, Any]) -> Options:
    """The checked options for keyword arguments that a caller has passed on."""
    for name in keywords.keys() - set(Options._fields):
        raise CentroidsimError(f"there is no option {name!r}; there are {listing(Options._fields)}")
    return Options(**keywords).checked()


def name_or_index(column: Any, names: Container[str]) -> Any:
    """Digits are a name if a column has that name, and otherwise an index."""
    is_position = isinstance(column, str) and _is_index(column) and column not in names
    return int(column) if is_position else column


def _is_index(text: str) -> bool:
    """Whether text could be a column's position."""
    return len(text) < 10 and text[text.startswith("-") :].isdecimal()


def _several(value: Any, name: str) -> list[Any]:
    return [value] if isinstance(value, (str, int, float)) else as_list(value, name, "a list")
