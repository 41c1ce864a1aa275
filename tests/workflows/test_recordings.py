"""From raw samples to an answer for each window."""

import statistics
from itertools import pairwise
from random import Random

import centroidsim as cs

from ..helpers import Case, as_text, motion, need, noise, recordings_in, records, run

HEADER = "ax,ay,az\n"


class Features(Case):
    def test_each_against_its_formula(self):
        stats = need("scipy.stats")
        samples = [[1000 + a, a * a + b] for a, b in noise(50, 2)]
        windows = cs.WindowFeatures().fit([samples])
        found, (x, y) = (
            dict(zip(windows.get_feature_names_out(), windows.transform_one(samples))),
            zip(*samples),
        )
        expected = {
            "x0: mean": statistics.fmean(x),
            "x1: deviation": statistics.pstdev(y),
            "x1: skew": stats.skew(y),
            "x1: kurtosis": stats.kurtosis(y, fisher=False),
            "x0: minimum": min(x),
            "x0: maximum": max(x),
            "x1: mean step": statistics.fmean(abs(a - b) for a, b in pairwise(y)),
            "x1: autocorrelation at lag 4": 1
            - statistics.fmean((a - b) ** 2 for a, b in zip(y, y[4:]))
            / (2 * statistics.pvariance(y)),
            "x0: mean in part 12": statistics.fmean(x[45:]),
            "x0: correlation with x1": statistics.correlation(x, y),
        }
        self.assertClose([found[name] for name in expected], list(expected.values()), 1e-9)

    def test_in_a_pipeline_with_recordings_of_any_length(self):
        labels = ["idle", "wave", "shake"] * 8
        takes = [motion(kind, 40 + n, n) for n, kind in enumerate(labels)]
        for last in [cs.AutoClassifier()], [cs.StandardScaler(), cs.NearestCentroid()]:
            model = cs.make_pipeline(cs.WindowFeatures(), *last).fit(takes[6:], labels[6:])
            cs.save(model, path := self.folder() / "m.json")
            self.assertEqual(cs.load(path).predict(takes[:6]), labels[:6])
            self.assertEqual(model.predict_one(takes[1]), "wave")
            self.assertRegex(model.explain(takes[1]).because, r"^x\d: ")
            self.assertEqual(model.score(takes[:6], labels[:6]), 1)
        self.assertEqual(cs.cross_val_score(model, takes, labels, cv=2), [1, 1])
        self.assertEqual(len(model.predict([[[0, 0, 9.8]]])), 1)
        with self.refused("one length"):
            cs.export_c(model)
        for bad, phrase in (
            ([[[1, 2]]], "recording 0: row 0 has 2"),
            ([[[1, None, 2]]], "gap"),
            ([[]], "no rows"),
        ):
            with self.refused(phrase):
                model.predict(bad)


class Windows(Case):
    def gestures(self, *flags, **recordings):
        self.model = self.folder() / "model.json"
        paths = recordings_in(self.folder(), **recordings)
        status, _, err = run(
            "fit", *paths, "--label-by-file", "--window", 32, *flags, "-o", self.model
        )
        self.assertEqual(status, 0, err)
        return err

    def test_one_answer_for_each_window_with_its_last_sample(self):
        for flags in [], ["--scale", "standard"], ["--max-bytes", 800]:
            self.gestures(*flags)
            samples = motion("wave", 64, 50) + motion("shake", 32, 51) + motion("spin", 40, 52)
            found = records(
                "predict", self.model, "-", "--explain", stdin=HEADER + as_text(samples)
            )
            self.assertEqual([row["prediction"] for row in found[:3]], ["wave", "wave", "shake"])
            self.assertEqual([row["status"] for row in found], ["ok", "ok", "ok", "unusual"])
            self.assertEqual(
                [float(row["ax"]) for row in found], [x for x, _, _ in samples[31::32]]
            )

    def test_a_gap_a_garbled_line_and_too_few_samples(self):
        self.gestures()
        lines = as_text(motion("wave", 96, 50)).splitlines()
        lines[5], lines[40] = "0.1,,9.8", "0.1,0.2x"
        gap, garbled, good = (row["status"] for row in self.predict(HEADER + "\n".join(lines)))
        self.assertRegex(gap, "sample 6, column 'ay': the value is missing")
        self.assertRegex(garbled, "bad row: sample 41")
        self.assertEqual(good, "ok")
        status, _, err = run("predict", self.model, self.file(HEADER + "\n".join(lines[60:70])))
        self.assertEqual((status, "no full window: it takes 32 samples" in err), (1, True))

    def test_the_same_in_training(self):
        paths, model = recordings_in(self.folder()), self.folder() / "m.json"
        paths[0].write_text(HEADER + as_text(motion("idle", 20, 0)))
        paths[4].write_text(paths[4].read_text() + "1,,2\n" + as_text(motion("wave", 40, 0)))
        said = run("fit", *paths, "--label-by-file", "--window", 32, "-o", model)[2]
        self.assertRegex(
            said, "(?s)1 recording shorter than the window.*windows with a gap.*line 402"
        )
        self.assertIn(
            "no full window: the longest recording has 441",
            run("fit", *paths, "--label-by-file", "--window", 500, "-o", model)[2],
        )
        self.assertIn("--window must be", run("fit", *paths, "--window", "x", "-o", model)[2])
        self.assertIn("raw samples", run("fit", *paths, "--label-by-file", "-o", model)[2])

    def test_a_recording_is_never_tested_on_itself(self):
        # Each recording has a level of its own, and the classes are coin tosses.
        random, rows = Random(0), []
        for take, level in enumerate(noise(40, 2)):
            label = random.choice("ab")
            rows += [
                [take, level[0] + a / 9, level[1] + b / 9, label] for a, b in noise(100, 2, take)
            ]
        self.assertLess(
            self.fit("recording,x,y,label\n" + as_text(rows), "--window", 20, "--model", "knn")[
                "score"
            ],
            0.72,
        )

    def test_one_recording_for_each_class(self):
        self.assertIn("accuracy is 100.0%", self.gestures(takes=1))

    def test_whole_recordings(self):
        def takes(first):
            kinds = ["idle", "wave", "shake"] * 5
            rows = (
                [n, *x, kind]
                for n, kind in enumerate(kinds)
                for x in motion(kind, 30 + n, first + n)
            )
            return "recording,ax,ay,az,label\n" + as_text(rows)

        self.fit(takes(0), "--window", "all")
        found = self.predict(takes(100))
        self.assertEqual(
            [(row["recording"], row["prediction"]) for row in found],
            [(str(n), row["label"]) for n, row in enumerate(found)],
        )
        self.assertEqual(
            (len(found), len(self.predict(HEADER + as_text(motion("wave", 77, 0))))), (15, 1)
        )
        self.assertEqual(cs.score_csv(cs.load(self.model), self.file(takes(100))).score, 1)
        self.assertEqual(run("fit", self.file(takes(200)), "--update", self.model)[0], 0)
        self.assertIn(
            "100.00%",
            run(
                "evaluate", self.file(takes(0)), "--window", "all", "--test", self.file(takes(100))
            )[1],
        )

    def test_amounts_and_a_monitor(self):
        def pumps(loads):
            rows = (
                [load * a, load * b, load]
                for n, load in enumerate(loads)
                for a, b, _ in motion("shake", 128, n)
            )
            return "x,y,load\n" + as_text(rows)

        self.fit(pumps([1 + n / 10 for n in range(30)]), "--label", "load", "--window", 32)
        self.assertClose(
            [row["prediction"] for row in self.predict(pumps([1.55, 3.05]))[::4]],
            [1.55, 3.05],
            0.15,
        )
        self.fit(HEADER + as_text(motion("wave", 3000, 0)), "--label", "none", "--window", 32)
        found = self.predict(
            HEADER + as_text(motion("wave", 3200, 0)[3008:] + motion("shake", 32, 1))
        )
        self.assertEqual([row["status"] for row in found], ["ok"] * 6 + ["too far"])
