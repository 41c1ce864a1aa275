import centroidsim as cs

from ..helpers import IRIS_QUERY, SAMPLES, Case


class Classroom(Case):
    def test_iris(self):
        averages = cs.find_class_averages(SAMPLES / "iris.csv")
        self.assertEqual(averages[0], [5.006, 3.418, 1.464, 0.244, "Iris-setosa"])
        for ask in cs.most_similar_cosine, cs.most_similar_euclid, cs.most_similar_manhattan:
            self.assertEqual(ask(averages, IRIS_QUERY), "Iris-setosa")

    def test_each_function_has_its_own_metric(self):
        averages = [[20, 20, "angle"], [12, 12.5, "line"], [10, 13.5, "blocks"]]
        asks = cs.most_similar_cosine, cs.most_similar_euclid, cs.most_similar_manhattan
        self.assertEqual([ask(averages, [10, 10]) for ask in asks], ["angle", "line", "blocks"])

    def test_nothing_is_inferred(self):
        text = "".join(f"{n},{1.7e9 + n},{n % 2}.5\n" for n in range(60)) + "1,1,total\n"
        expected = [[29, 1.7e9 + 29, "0.5"], [30, 1.7e9 + 30, "1.5"], [1, 1, "total"]]
        self.assertEqual(cs.find_class_averages(self.file(text)), expected)

    def test_bad_files(self):
        for text, phrase in (
            ("", "empty"),
            ("1,a\n2\n3,b\n", "line 2"),
            ("1,a\nNaN,b\n", "line 2"),
            ("x,y\n1,a\n", "line 1"),
        ):
            with self.refused(phrase, kind=cs.CsvError):
                cs.find_class_averages(self.file(text))
