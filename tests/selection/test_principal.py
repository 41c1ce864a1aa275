import math
from random import Random

import centroidsim as cs

from ..helpers import Case


def spectra(count, seed):
    """A faint, wide peak under a baseline that shifts and tilts far more."""
    random, rows, heights = Random(seed), [], []
    for n in range(count):
        shift, tilt, height = random.gauss(0, 5), random.gauss(0, 5), n % 3 + random.gauss(0, 0.05)
        peak = [0.3 * height * math.sin(at / 12) + random.gauss(0, 0.3) for at in range(400)]
        rows.append([10 + x + shift + tilt * at / 400 for at, x in enumerate(peak)])
        heights.append(height)
    return rows, heights


class Spectra(Case):
    def test_related_columns_are_measured_along_their_main_directions(self):
        (X, y), (queries, truth), path = (
            spectra(45, 0),
            spectra(30, 1),
            self.folder() / "model.json",
        )
        for model, label in (cs.AutoClassifier(), round), (cs.AutoRegressor(), float):
            cs.save(model.fit(X, map(label, y)), path)
            model = cs.load(path)
            self.assertIn("vary together", model.description_)
            self.assertGreater(model.score(queries, map(label, truth)), 0.95)
            self.assertEqual(model.explain(queries[0]).prediction, model.predict_one(queries[0]))
            exec(cs.export_python(model), module := {})
            self.assertClose(list(map(module["predict"], queries)), model.predict(queries), 0, 1e-6)
