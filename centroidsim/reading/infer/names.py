"""What a column's name says about its role."""

from __future__ import annotations

from ...data.columns import loose_name

LABEL_NAMES = ("label", "class", "species", "target", "category")
_ID_NAMES = ("", "#", "id", "index", "row", "unnamed: 0")
_TIME_WORDS = {
    "time",
    "timestamp",
    "date",
    "datetime",
    "epoch",
    "unixtime",
    "uptime",
    "millis",
    "elapsed",
    "ts",
}


def names_label(name: str) -> bool:
    """label, class, species, target or category."""
    return loose_name(name) in LABEL_NAMES


def names_identifier(name: str) -> bool:
    """No name, id, index, row, or an ending such as `_id` or `Id`."""
    name = name.strip()
    return (
        loose_name(name) in _ID_NAMES
        or loose_name(name).endswith(("_id", " id", "-id", ".id"))
        or name.endswith("Id")
        or (name.endswith("ID") and name[-3:-2].islower())
    )


def names_counter(name: str) -> bool:
    """What people write above row numbers. It proves nothing alone: NO is also a gas."""
    return loose_name(name).rstrip(".") in ("no", "nr", "num", "number", "s.no", "seq")


def names_code(name: str) -> bool:
    """An ending of number or code, which a measurement may have too."""
    return loose_name(name).endswith(("number", "code"))


def names_time(name: str) -> bool:
    """A word such as time, date or epoch."""
    spaced = "".join(
        " " + letter
        if letter.isupper() and before.islower()
        else letter
        if letter.isalpha()
        else " "
        for before, letter in zip(" " + name, name)
    )
    return not _TIME_WORDS.isdisjoint(spaced.lower().split())
