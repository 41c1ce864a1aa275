"""From a file to an answer in a new process, beside pandas with scikit-learn."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from .data import labelled
from .timing import race, row

ROOT = Path(__file__).parents[2]
PEER = """
import sys, pandas
from sklearn.neighbors import NearestCentroid
table = pandas.read_csv(sys.argv[1], header=None)
model = NearestCentroid().fit(table.iloc[:, :-1].to_numpy(), table.iloc[:, -1])
print(model.predict([[5.1, 3.4, 1.5, 0.2]]) if "iris" in sys.argv[1] else model.centroids_)
"""
# A child's own peak is read from Linux, because getrusage counts its parent's memory too.
MEASURED = """
import sys
from centroidsim.cli import main
main(sys.argv[1:])
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def rows(shape):
    with TemporaryDirectory() as folder:
        # An installed package has its bytecode ready, so the checkout gets a cache for it too.
        env = {**os.environ, "PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}

        def job(*args):
            command = [sys.executable, *map(str, args)]
            return lambda: subprocess.run(
                command, cwd=ROOT, env=env, check=True, capture_output=True
            )

        def peak_mib(*args):
            return int(job("-c", MEASURED, *args)().stdout.split()[-1]) / 1024

        iris, peer = ROOT / "centroidsim/samples/iris.csv", "pandas + scikit-learn"
        times = race(
            job("-c", PEER, iris), job("-m", "centroidsim", "classify", iris, "5.1,3.4,1.5,0.2")
        )
        yield row("`classify` on iris, whole process", peer, times, 25)
        for count, width in (100_000, 16), (1_000_000, 4):
            path, tenth = Path(folder, "rows.csv"), Path(folder, "tenth.csv")
            _write(path, count, width, shape)
            _write(tenth, count // 10, width, shape)
            for command in ["centroids"], ["fit", "-o", Path(folder, "model.json")]:
                times = race(job("-c", PEER, path), job("-m", "centroidsim", *command, path), 3)
                whole, part = peak_mib(*command, path), peak_mib(*command, tenth)
                notes = f"{whole:.0f} MiB (target 30); {part:.0f} MiB for a tenth of the rows"
                name = f"`{command[0]}` on {count:,} x {width}, whole process"
                yield row(name, peer, times, 2, notes=notes)


def _write(path, count, width, shape):
    with open(path, "w") as file:
        for seed in range(count // 10_000):
            for values, label in zip(*labelled(10_000, width, 5, shape, seed)):
                print(*(round(x, 4) for x in values), f"class{label}", sep=",", file=file)
