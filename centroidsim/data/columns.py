"""Finding columns by name or by position."""

from collections.abc import Iterable, Sequence
from operator import index
from typing import Any, NamedTuple
from unicodedata import normalize

from ..errors import CentroidsimError, brief, listing, suggestion
from .cells import as_list
from .schema import Schema


class Columns(NamedTuple):
    """The columns that something was fitted on, and the file that they came from, if any.

    New rows may leave out all of the columns that are `unused`. If there is a `box`, each row
    is one cell of that kind, such as a sparse vector.
    """

    width: int
    names: list[str] | None = None
    source: Schema | None = None
    unused: Sequence[int] = ()
    box: type | None = None

    def key(self, at: int) -> str | int:
        """A column's name or, if it has none, its index in the file or the row."""
        if self.names:
            return self.names[at]
        return self.source.features[at] if self.source else at

    def titles(self) -> list[str]:
        """Each column's `key`, as text."""
        return [str(self.key(at)) for at in range(self.width)]

    def only(self, positions: Sequence[int]) -> Columns:
        """Some of the columns."""
        source = self.source and self.source.with_features(pick(self.source.features, positions))
        return Columns(len(positions), self.names and pick(self.names, positions), source)

    def are_those_of(self, other: Columns) -> bool:
        """Whether both have the same columns in the same order."""
        return self.width == other.width and self.names == other.names

    def matched_to(self, fitted: Columns) -> list[int]:
        """Where each fitted column stands among these: by name if both have names."""
        if self.names and fitted.names:
            positions = locate(fitted.names, self)
            if len(set(positions)) < len(positions):
                raise CentroidsimError(f"the columns needed are {listing(fitted.names)}")
            return positions
        if self.width != fitted.width:
            raise CentroidsimError(f"expected {fitted.width} columns, but found {self.width}")
        return list(range(self.width))


def loose_name(name: str) -> str:
    """A name with letter case, outer spaces and the encoding of accents set aside."""
    return normalize("NFC", name.strip().casefold())


def first_repeat(names: Iterable[str]) -> str | None:
    """The first name that stands twice."""
    seen = set()
    for name in names:
        if name in seen:
            return name
        seen.add(name)
    return None


def distinct_names(names: list[str]) -> list[str]:
    """The names, with `_` added to one that stands again later."""
    names, seen = list(names), set()
    for at in reversed(range(len(names))):
        while names[at] in seen:
            names[at] += "_"
        seen.add(names[at])
    return names


def locate(wanted: Any, among: Columns) -> list[int]:
    """The positions of one column or several, each given by name or by index."""
    if isinstance(wanted, (str, int)):
        wanted = [wanted]
    wanted = as_list(wanted, "columns", "a list of names or indexes")
    names = among.names or []
    exact = {name: at for at, name in enumerate(names)}
    loose: dict[str, list[int]] = {}
    if not all(isinstance(column, str) and column in exact for column in wanted):
        for at, name in enumerate(names):
            loose.setdefault(loose_name(name), []).append(at)
    return [
        exact[column]
        if isinstance(column, str) and column in exact
        else _locate_loosely(column, among, loose)
        for column in wanted
    ]


def pick(items: Sequence[Any], positions: Iterable[int]) -> list[Any]:
    """The items at these positions."""
    return [items[at] for at in positions]


def placed(items: list[Any], positions: Sequence[int], size: int, otherwise: Any) -> list[Any]:
    """A list of `size` with the items at these rising positions, and `otherwise` at the rest."""
    if len(positions) == size:
        return items
    everything = [otherwise] * size
    for at, item in zip(positions, items):
        everything[at] = item
    return everything


def _locate_loosely(column: Any, among: Columns, loose: dict[str, list[int]]) -> int:
    if isinstance(column, str):
        found = loose.get(loose_name(column), [])
        if len(found) == 1:
            return found[0]
        if among.names is None:
            raise CentroidsimError("the columns have no names", f"give {brief(column)} as an index")
        problem = "more than one column could be" if found else "there is no column"
        raise CentroidsimError(
            f"{problem} {brief(column)}{suggestion(column, among.names)}; the columns are "
            f"{listing(among.names)}"
        )
    is_index = hasattr(column, "__index__") and not isinstance(column, bool)
    if is_index and -among.width <= column < among.width:
        return index(column) % among.width
    raise CentroidsimError(
        f"there is no column {brief(column)}; indexes run from 0 to {among.width - 1}"
    )
