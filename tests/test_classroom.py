"""The lesson gives the textbook's answers, and the real models give the lesson's."""

import math
from random import Random

import centroidsim as cs
from centroidsim import classroom, formulas

from .helpers import Case, column, noise, run

DISTANCES = {"euclidean": formulas.euclidean, "manhattan": formulas.manhattan, "cosine": cs.cosine}


class Lesson(Case):
    def setUp(self):
        self.rows, self.queries = noise(200, 3), noise(150, 3, seed=1)
        self.labels = Random(0).choices("abc", k=200)

    def test_by_hand(self):
        averages = classroom.centroids([[0, 1], [4, 3], [9, 9]], "aab")
        self.assertEqual(averages, {"a": [2, 2], "b": [9, 9]})
        self.assertEqual(classroom.nearest_centroid(averages, [5.5, 5.5], math.dist), "a")
        self.assertEqual(
            classroom.nearest_neighbors(column(7, 1, 3, 5), [4], 3, math.dist), [2, 3, 0]
        )
        self.assertEqual((classroom.vote("baab"), classroom.vote("baa")), ("b", "a"))
        self.assertEqual(classroom.k_means(column(0, 2), column(0, 50), math.dist), [[1], [50]])
        self.assertClose(formulas.cosine_similarity([3, 4], [1, 0]), 0.6)

    def test_the_nearest_centroid(self):
        averages = classroom.centroids(self.rows, self.labels)
        for name, distance in DISTANCES.items():
            model = cs.NearestCentroid(name).fit(self.rows, self.labels)
            self.assertClose(model.centroids_, [averages[label] for label in "abc"])
            expected = [classroom.nearest_centroid(averages, q, distance) for q in self.queries]
            self.assertEqual(model.predict(self.queries), expected)

    def test_the_nearest_neighbours_and_their_vote(self):
        for name, distance in DISTANCES.items():
            near = [classroom.nearest_neighbors(self.rows, q, 4, distance) for q in self.queries]
            index = cs.NeighborIndex(self.rows, name)
            self.assertEqual([[n.row for n in index.nearest(q, 4)] for q in self.queries], near)
            model = cs.KNeighborsClassifier(4, metric=name).fit(self.rows, self.labels)
            expected = [classroom.vote(self.labels[row] for row in rows) for rows in near]
            self.assertEqual(model.predict(self.queries), expected)

    def test_k_means(self):
        expected = classroom.k_means(self.rows, self.rows[:5], formulas.euclidean)
        self.assertClose(cs.KMeans(5, init=self.rows[:5]).fit(self.rows).cluster_centers_, expected)

    def test_the_work_that_is_shown_ends_with_its_answers(self):
        text = "x,y,kind\n20,20,angle\n12,12.5,line\n10,13.5,blocks\n"
        out = run("classify", "-", "10,10", "--show-work", "--label", "kind", stdin=text)[1]
        self.assertRegex(
            out, r"angle is to angle\n.*euclidean.* to line\n.*manhattan.* to blocks\n\Z"
        )
