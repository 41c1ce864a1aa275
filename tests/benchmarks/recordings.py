"""From raw samples to a model, beside a forest on each channel's mean, deviation and extremes.

The recordings are those in the packages seglearn and aeon.
"""

import json
from importlib.util import find_spec
from operator import eq
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy

import centroidsim as cs

from ..boards import run_c
from ..export.test_windows import C_PUSHING, on_uno
from ..helpers import as_text
from .text import written
from .timing import race, row
from .whole_process import job, ours

FOREST = """
import sys, pandas
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GroupKFold, cross_val_score
def read(path):
    table = pandas.read_csv(path)
    keys = [table.pop(name) for name in (table.columns[0], "label")]
    if sys.argv[1] != "all":
        keys.append(table.groupby(keys).cumcount() // 128)
    groups = table.groupby(keys)
    X = groups.agg(["mean", "std", "min", "max"])[groups.size() >= (sys.argv[1] != "all") * 128]
    return X.to_numpy(), *(X.index.get_level_values(n).to_numpy() for n in (1, 0))
model, (X, y, groups) = RandomForestClassifier(random_state=0), read(sys.argv[2])
cross_val_score(model, X, y, groups=groups, cv=GroupKFold(5))
model.fit(X, y)
for path in sys.argv[3:]:
    print(model.score(*read(path)[:2]))
"""


def folder_of(package):
    return Path(find_spec(package).origin).parent


def watch(folder):
    """Three axes, with people 1 to 6 for training and the rest for testing."""
    data = numpy.load(
        folder_of("seglearn") / "data" / "watch_dataset.npy", allow_pickle=True
    ).item()
    parts = [[["subject", "ax", "ay", "az", "label"]] for _ in range(2)]
    for samples, label, person in zip(data["X"], data["y"], data["subject"]):
        parts[int(person > 6)] += (
            [person, *x[:3], data["y_labels"][label]] for x in samples.tolist()
        )
    return [written(Path(folder, f"watch{n}.csv"), rows) for n, rows in enumerate(parts)]


def whole_recordings(folder, name):
    for part in "TRAIN", "TEST":
        text = (folder_of("aeon") / "datasets" / "data" / name / f"{name}_{part}.ts").read_text()
        rows = []
        for n, line in enumerate(text.partition("@data")[2].split()):
            *channels, label = line.split(":")
            rows += ([n, *x, f"class {label}"] for x in zip(*(c.split(",") for c in channels)))
        header = ["recording", *(f"c{at}" for at in range(len(channels))), "label"]
        yield written(Path(folder, f"{name}{part}.csv"), [header, *rows])


def on_a_board(model, path):
    """What the C export of a model makes of a file's first windows on an Uno, and on
    this machine."""
    samples = [row[1:4] for row in numpy.genfromtxt(path, delimiter=",", skip_header=1).tolist()]
    windows = [samples[at : at + 128] for at in range(0, len(samples) - 127, 128)]
    found, flash, ram, cycles, last = on_uno(model, samples[:512])
    assert found == model.predict(windows[:4])
    said = run_c(cs.export_c(model), C_PUSHING, "".join(map(as_text, windows))).splitlines()
    same = sum(
        map(eq, (model.classes_[int(line.split()[0])] for line in said), model.predict(windows))
    )
    return (
        f"; on an Uno {flash:,} bytes of flash, {ram} of RAM, {cycles / 16_000:.1f} ms "
        "a sample and "
        f"{last / 16_000:.0f} ms to end a window; C agrees on {same} of {len(windows)} windows"
    )


def rows(shape):
    with TemporaryDirectory() as folder:
        model, people = Path(folder, "model.json"), watch(folder)
        cases = [
            ("watch", people, 128, []),
            ("watch in 2,048 bytes", people, 128, ["--max-bytes", 2048]),
        ]
        for name in "BasicMotions", "JapaneseVowels", "GunPoint":
            cases.append((name, list(whole_recordings(folder, name)), "all", []))
        for name, (train, test), window, flags in cases:
            fit = ours(folder, "fit", train, "--window", window, *flags, "-o", model)
            times = race(job(folder, "-c", FOREST, window, train), fit, 2)
            scores = (
                json.loads(ours(folder, "evaluate", model, *more, "--format", "json")().stdout)[
                    "score"
                ]
                for more in (["--test", test], [])
            )
            theirs = float(job(folder, "-c", FOREST, window, train, test)().stdout)
            notes = (
                "{:.1%} right, and it said {:.1%}".format(*scores) + f"; the forest {theirs:.1%}"
            )
            notes += on_a_board(cs.load(model), test) if flags else ""
            yield row(
                f"`fit --window {window}` on {name}",
                "pandas + forest",
                times,
                None if flags else 2,
                notes=notes,
            )
