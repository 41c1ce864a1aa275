"""From a file to an answer in a new process, beside pandas with scikit-learn."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from .data import labelled
from .timing import duration, race, row, seconds

ROOT = Path(__file__).parents[2]
PEER = """
import sys, pandas
from sklearn.neighbors import NearestCentroid
table = pandas.read_csv(sys.argv[1], header=None)
model = NearestCentroid().fit(table.iloc[:, :-1].to_numpy(), table.iloc[:, -1])
print(model.predict([[5.1, 3.4, 1.5, 0.2]]) if "iris" in sys.argv[1] else model.centroids_)
"""
KNN_PEER = """
import sys, pandas
from sklearn.neighbors import KNeighborsClassifier
train, test = (pandas.read_csv(path, header=None) for path in sys.argv[1:])
print(KNeighborsClassifier().fit(train.iloc[:, 1:], train[0]).score(test.iloc[:, 1:], test[0]))
"""
SAVING_PEER = PEER + "import pickle; pickle.dump(model, open(sys.argv[2], 'wb'))"
PREDICTING_PEER = """
import pickle, sys, pandas
table = pandas.read_csv(sys.argv[2], header=None)
table["prediction"] = pickle.load(open(sys.argv[1], "rb")).predict(table.iloc[:, :-1].to_numpy())
table.to_csv(sys.stdout, index=False)
"""
BOOSTING_PEER = """
import sys, pandas
from sklearn.ensemble import HistGradientBoostingClassifier
table = pandas.read_csv(sys.argv[1], header=None)
HistGradientBoostingClassifier().fit(table.iloc[:, :-1].to_numpy(), table.iloc[:, -1])
"""
DATED_PEER = """
import sys, pandas
from sklearn.ensemble import HistGradientBoostingClassifier
table = pandas.read_csv(sys.argv[1], parse_dates=["date"])
date = table.pop("date").dt
table = table.assign(hour=date.hour, weekday=date.weekday, day=date.dayofyear)
table["price"] = table["price"].str.replace("[$,]", "", regex=True).astype(float)
HistGradientBoostingClassifier().fit(table.drop(columns="label"), table["label"])
"""
OUTLIER_PEER = """
import sys, pandas
from sklearn.neighbors import LocalOutlierFactor
from sklearn.preprocessing import StandardScaler
rows = StandardScaler().fit_transform(pandas.read_csv(sys.argv[1], header=None).iloc[:, :-1])
print(LocalOutlierFactor(5).fit(rows).negative_outlier_factor_.argsort()[:10])
"""
TO_THE_END = partial(subprocess.run, check=True, capture_output=True)
PANDAS = "pandas + scikit-learn"


def job(folder, *args, start=TO_THE_END):
    """A function that runs Python with these arguments."""
    # An installed package has its bytecode ready, so the checkout gets a cache for it too.
    cache = os.environ.get("PYTHONPYCACHEPREFIX", str(folder))
    env = {
        **os.environ,
        "PYTHONPYCACHEPREFIX": cache,
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONUNBUFFERED": "",
    }
    return partial(start, [sys.executable, *map(str, args)], cwd=ROOT, env=env)


def ours(folder, *args):
    return job(folder, "-m", "centroidsim", *args)


def peak_mib(folder, *args):
    """The most memory of a command and its workers together. Pages that they share count once."""
    args = args if args[0] == "-c" else ("-m", "centroidsim", *args)
    quietly = partial(subprocess.Popen, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    process, peak = job(folder, *args, start=quietly)(), 0
    while process.poll() is None:
        with suppress(OSError, IndexError):
            workers = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
            sizes = (
                Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in (process.pid, *workers)
            )
            peak = max(peak, sum(int(text.split("Pss:")[1].split()[0]) for text in sizes))
        time.sleep(0.005)
    return peak / 1024


def rows(shape):
    with TemporaryDirectory() as folder:
        iris = ROOT / "centroidsim/samples/iris.csv"
        times = race(
            job(folder, "-c", PEER, iris), ours(folder, "classify", iris, "5.1,3.4,1.5,0.2")
        )
        yield row("`classify` on iris, whole process", PANDAS, times, 25)
        for count, width in (100_000, 16), (1_000_000, 4):
            path, tenth = Path(folder, "rows.csv"), Path(folder, "tenth.csv")
            _write(path, count, width, shape)
            _write(tenth, count // 10, width, shape)
            fit = ["fit", "-o", Path(folder, "model.json")]
            for called, command in (
                ("centroids", ["centroids"]),
                ("fit --metric euclidean", [*fit, "--metric", "euclidean"]),
            ):
                times = race(job(folder, "-c", PEER, path), ours(folder, *command, path), 3)
                whole, part = peak_mib(folder, *command, path), peak_mib(folder, *command, tenth)
                notes = f"{whole:.0f} MiB (target 30); {part:.0f} MiB for a tenth of the rows"
                yield row(
                    f"`{called}` on {count:,} x {width}, whole process",
                    PANDAS,
                    times,
                    2,
                    notes=notes,
                )
        _write(tenth, count, width, shape, gaps=0.1)
        times = race(ours(folder, *command, path), ours(folder, *command, tenth), 3)
        yield row("the same with 10% gaps", "ours with none", times, 0.5)
        times = race(job(folder, "-c", BOOSTING_PEER, path), ours(folder, *fit, path), 2)
        notes = f"{peak_mib(folder, *fit, path):.0f} MiB (target 100)"
        yield row(
            "`fit` with no flags on 1,000,000 x 4, whole process",
            "pandas + boosting",
            times,
            2,
            notes=notes,
        )


def dated(shape):
    with TemporaryDirectory() as folder:
        path, start = Path(folder, "rows.csv"), datetime(2020, 1, 1)
        with open(path, "w") as file:
            print("date,price,a,b,label", file=file)
            for block in range(100):
                for n, ((price, a, b), c) in enumerate(zip(*labelled(10_000, 3, 5, shape, block))):
                    date = start + timedelta(minutes=10_000 * block + n)
                    late = "late" * (c == 0 and date.hour > 17)
                    cells = f'{date},"${abs(price) * 500:,.2f}",{a:.4f},{b:.4f},{late}class{c}'
                    print(cells, file=file)
        fit = "fit", path, "-o", Path(folder, "model.json")
        times = race(job(folder, "-c", DATED_PEER, path), ours(folder, *fit), 2)
        called = "`fit` on 1,000,000 rows with a date and a price, whole process"
        yield row(called, "pandas + boosting", times, 2, notes=f"{peak_mib(folder, *fit):.0f} MiB")


def jobs(shape):
    with TemporaryDirectory() as folder:
        path, other, model = (Path(folder, name) for name in ("a.csv", "b.csv", "model"))
        _write(path, 200_000, 8, shape)
        job(folder, "-c", SAVING_PEER, path, other)()
        ours(folder, "fit", path, "--metric", "euclidean", "-o", model)()
        times = race(
            job(folder, "-c", PREDICTING_PEER, other, path),
            ours(folder, "predict", model, path, "--format", "csv"),
            3,
        )
        yield row(
            "`predict`, 200,000 x 8 to CSV, a centroid model, whole process", PANDAS, times, 2
        )
        X, y = labelled(20_000, 4, 5, shape)
        lines = (
            ",".join([*(f"{x:.4f}" for x in v), f"c{n * 7 % 2000}", f"k{c}\n"])
            for n, (v, c) in enumerate(zip(X, y))
        )
        path.write_text("a,b,c,d,town,label\n" + "".join(lines))
        for flags in [], ["--model", "knn", "--metric", "euclidean"]:
            command = "fit", path, "--categorical", "town", "-o", model, *flags
            notes = f"{peak_mib(folder, *command):.0f} MiB (target 150)"
            notes += f"; the model is {model.stat().st_size / 1e6:.2f} MB"
            called = f"`{' '.join(['fit', *flags])}`, 20,000 rows with 2,000 categories"
            yield f"| {called} | | | {duration(seconds(ours(folder, *command)))} | | | {notes} |"
        if "CENTROIDSIM_DATA" in os.environ:
            lines = (
                Path(os.environ["CENTROIDSIM_DATA"], "real", "letter-recognition.data")
                .read_text()
                .splitlines(True)
            )
            path.write_text("".join(lines[:16_000]))
            other.write_text("".join(lines[16_000:]))
            flags = "--model", "knn", "--metric", "euclidean", "--scale", "none"
            times = race(
                job(folder, "-c", KNN_PEER, path, other),
                ours(folder, "evaluate", path, "--test", other, *flags),
                3,
            )
            yield row(
                "`evaluate --test`, 5-NN, letters 16,000 and 4,000, whole process",
                PANDAS,
                times,
                1.5,
            )


def answers(shape):
    with TemporaryDirectory() as folder:
        path, model, monitor, svg = (Path(folder, n) for n in ("a.csv", "a", "b", "a.svg"))
        X, y = labelled(48_000, 8, 5, shape)
        path.write_text("".join(",".join(f"{x:.4f}" for x in v) + f",k{c}\n" for v, c in zip(X, y)))
        times = race(job(folder, "-c", OUTLIER_PEER, path), ours(folder, "outliers", path), 2)
        notes = f"{peak_mib(folder, 'outliers', path):.0f} MiB"
        yield row("`outliers`, 48,000 x 8", "`LocalOutlierFactor`", times, 1, notes=notes)
        X, _ = labelled(1500, 8, 1500, shape)
        noise = Random(0)
        lines = (
            [*(f"{noise.gauss(3 * x, 0.5):.4f}" for x in v), f"k{n}"]
            for n, v in enumerate(X)
            for _ in range(8)
        )
        path.write_text("".join(",".join(line) + "\n" for line in lines))
        fit = "fit", path, "-o", model
        notes = f"{peak_mib(folder, *fit):.0f} MiB (target 150)"
        yield (
            f"| `fit`, 1,500 classes of 8 rows | | | {duration(seconds(ours(folder, *fit)))} | "
            f"| | {notes} |"
        )
        _write(path, 20_000, 10, shape)
        ours(folder, "fit", path, "-o", model)()
        unlabelled = ["--label", "none", "--ignore", "10"]
        for called, command in (
            ("neighbors --row", ["neighbors", path, "--row", 7]),
            ("neighbors --queries", ["neighbors", path, "--queries", path, "--format", "csv"]),
            ("cluster -k auto --svg", ["cluster", path, "-k", "auto", "--svg", svg]),
            ("evaluate --svg", ["evaluate", path, "--svg", svg]),
            ("predict --explain", ["predict", model, path, "--explain", "--format", "csv"]),
            ("fit --update", ["fit", path, "--update", model, "-o", monitor]),
            ("fit --label none", ["fit", path, *unlabelled, "-o", monitor]),
            ("predict MONITOR", ["predict", monitor, path, "--format", "csv"]),
            ("export MONITOR", ["export", monitor, "--language", "c"]),
            ("fit --max-bytes 2048", ["fit", path, "--max-bytes", 2048, "-o", model]),
        ):
            took, peak = seconds(ours(folder, *command)), peak_mib(folder, *command)
            yield f"| `{called}`, 20,000 x 10 | | | {duration(took)} | | | {peak:.0f} MiB |"


def _write(path, count, width, shape, gaps=0.0):
    random = Random(0)
    with open(path, "w") as file:
        for seed in range(count // 10_000):
            for values, label in zip(*labelled(10_000, width, 5, shape, seed)):
                cells = ("" if gaps and random.random() < gaps else round(x, 4) for x in values)
                print(*cells, f"class{label}", sep=",", file=file)
