import centroidsim as cs

from ..helpers import Case


class Pipelines(Case):
    def test_scaling_helps_penguins(self):
        penguins = cs.load_penguins()
        scaled = cs.make_pipeline(cs.MinMaxScaler(), cs.NearestCentroid())
        self.assertEqual(round(cs.NearestCentroid().fit(penguins).score(penguins), 2), 0.63)
        self.assertEqual(round(scaled.fit(penguins).score(penguins), 2), 0.97)

    def test_it_has_only_what_the_last_step_can_do(self):
        model = cs.make_pipeline(cs.MinMaxScaler(), cs.NearestCentroid())
        for name in "partial_fit", "predict_proba", "classes_":
            self.assertFalse(hasattr(model, name))
        model.set_params(nearestcentroid__metric="manhattan").fit([[0, 0], [2, 4]], ["a", "b"])
        self.assertEqual(model.distances([1, 1]), {"a": 0.75, "b": 1.25})

    def test_bad_steps(self):
        for steps in [], [cs.NearestCentroid(), cs.MinMaxScaler()], [cs.MinMaxScaler]:
            self.assertRaises(cs.CentroidsimError, cs.make_pipeline, *steps)
