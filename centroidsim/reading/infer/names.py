"""What a column's name says about its role."""

from ...data.columns import loose_name

LABEL_NAMES = ("label", "class", "species", "target", "category")
_ID_NAMES = ("", "#", "id", "index", "row", "unnamed: 0")
CLOCK_WORDS = {"timestamp", "date", "datetime", "epoch", "unixtime", "uptime", "millis", "ts"}
TIME_WORDS = {"time", "elapsed"}
"""These may name a clock, but also a measurement such as a runner's time."""
_GROUP_WORDS = {"patient", "participant", "recording", "person", "speaker", "volunteer"}
_CODED_WORDS = {"subject", "subj", "user", "session"}
_SERIAL_WORDS = {"no", "nr", "num", "number", "seq", "serial", "code"}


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


def names_group(name: str, has_digits: bool) -> bool:
    """A name such as `patient` or `subject#`. A subject with no number is a school subject."""
    words = [word for word in words_of(name) if word not in {*_SERIAL_WORDS, "id", "name"}]
    return len(words) == 1 and (
        words[0] in _GROUP_WORDS or (has_digits and words[0] in _CODED_WORDS)
    )


def names_serial(name: str) -> bool:
    """A last word such as No. or number. It proves nothing alone: NO is also a gas."""
    return not _SERIAL_WORDS.isdisjoint(words_of(name)[-1:]) or names_code(name)


def names_code(name: str) -> bool:
    """An ending of number or code, which a measurement may have too."""
    return loose_name(name).endswith(("number", "code"))


def words_of(name: str) -> list[str]:
    """The words of a name such as `StaffNumber` or `start_time`, in lower case."""
    letters = (
        " " + letter
        if letter.isupper() and before.islower()
        else letter
        if letter.isalpha()
        else " "
        for before, letter in zip(" " + name, name)
    )
    return "".join(letters).lower().split()
