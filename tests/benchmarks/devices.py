"""`fit --max-bytes 2048` beside forests: `python -m tests.benchmarks.devices FOLDER`.

FOLDER is as for `accuracy`. It needs gcc, avr-gcc, simavr and the `devices` group.
"""

import argparse
import warnings
from pathlib import Path
from statistics import mean, median

import emlearn
import numpy
from sklearn.ensemble import RandomForestClassifier

import centroidsim as cs
from centroidsim.export.program import Program
from centroidsim.export.tables import Tables
from centroidsim.reading.functions import read_like

from ..boards import in_c, on_uno, size_on_uno
from .accuracy import PREPARING

BUDGET, UNO_FLASH, ROWS_TO_TIME = 2048, 32768, 5
# Forests from small to large, as trees and leaves. Ten trees of 26 leaves have 250 deciding nodes.
SAME_SIZE = 10, 26
LADDER = [(1, 4), (1, 16), (3, 16), SAME_SIZE, (5, 64), (10, 64), (10, 256), (30, 256), (60, 256)]
AS_OUR_HEADER = """
#include <math.h>
#include <string.h>
#pragma GCC diagnostic ignored "-Wunused-parameter"
{}
#define MODEL_FEATURES {width}
#define model_predict(row) (int)forest_predict(row, {width})
#define model_label(number) ((number) < 0 ? "" : "x")
"""
COLUMNS = "Ours", "Small forest", "Flash", "emlearn's", "RAM", "Cycles", "emlearn's"


def ours(train, test):
    """The accuracy, flash, RAM and cycles, and how many rows C answers otherwise, of how many."""
    options = {"label": "target", "task": "classes"}
    model = cs.fit_csv(train, max_bytes=BUDGET, **options).model
    rows = read_like(test, cs.read_csv(train, **options).with_categories(), **options)
    differing = sum(a != b for (a, _), b in zip(in_c(model, rows.X), model.predict(rows)))
    header, tables = cs.export_c(model), Tables(Program.of(model))
    codes = {word: at for at, word in enumerate(tables.words, tables.first_code)}
    coded = [
        [codes.get(x, 0) if isinstance(x, str) else x for x in r] for r in rows.X[:ROWS_TO_TIME]
    ]
    cycles = mean(count for _, count in on_uno(header, coded))
    return model.score(rows), *size_on_uno(header), cycles, differing, len(rows)


def theirs(train, test, accuracy):
    """The small forest's accuracy. Then the flash and cycles of the first that is as accurate as
    we are, or else of the most accurate. They are infinite if it does not fit on the board."""
    tools, scores = {}, {}
    exec(PREPARING, tools)
    (X, y), tested = tools["read"](train), tools["read"](test)
    for trees, leaves in LADDER:
        forest = RandomForestClassifier(
            trees,
            max_leaf_nodes=leaves,
            bootstrap=trees > 1,
            max_features="sqrt" if trees > 1 else None,
            random_state=0,
        )
        fitted = tools["prepared"](X, forest).fit(X, y)
        scores[trees, leaves] = fitted.score(*tested), fitted
    fitted = max(scores.values(), key=lambda pair: min(pair[0], accuracy))[1]
    rows = numpy.asarray(fitted[0].transform(tested[0][:ROWS_TO_TIME])).tolist()
    source = emlearn.convert(fitted[-1], method="inline", dtype="float").save(
        name="forest", include_proba=False
    )
    header = AS_OUR_HEADER.format(source, width=len(rows[0]))
    try:
        flash = size_on_uno(header)[0]
    except AssertionError:
        flash = numpy.inf
    if flash > UNO_FLASH:
        return scores[SAME_SIZE][0], numpy.inf, numpy.inf
    return scores[SAME_SIZE][0], flash, mean(count for _, count in on_uno(header, rows[:2]))


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.devices", description=__doc__)
    parser.add_argument("folder", type=Path)
    warnings.simplefilter("ignore")
    print(f"| Table | {' | '.join(COLUMNS)} |\n|" + "---|" * 8)
    results, agreement = [], []
    for train in sorted(parser.parse_args().folder.glob("classes/*.train.csv")):
        test = str(train).replace(".train.", ".test.")
        accuracy, flash, ram, cycles, *counts = ours(train, test)
        small, their_flash, their_cycles = theirs(train, test, accuracy)
        results.append([accuracy, small, flash, their_flash, ram, cycles, their_cycles])
        agreement.append(counts)
        show(train.name.partition(".")[0], results[-1])
    columns = list(zip(*results))
    show("**Mean or median**", [*map(mean, columns[:2]), *map(median, columns[2:])])
    halved = sum(2 * flash <= their_flash for _, _, flash, their_flash, *_ in results)
    print(f"\nOur flash is at most half of emlearn's on {halved} of {len(results)} tables.")
    print("C differs from the library on {} of {:,} rows.".format(*map(sum, zip(*agreement))))


def show(name, found):
    sizes = ["too large" if x == numpy.inf else f"{x:,.0f}" for x in found[2:]]
    print(f"| {name} | {found[0]:.1%} | {found[1]:.1%} | {' | '.join(sizes)} |", flush=True)


if __name__ == "__main__":
    main()
