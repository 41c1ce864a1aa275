import centroidsim as cs

from ..helpers import PETS, Case, column, records, run, shared_data


class Names(Case):
    def test_a_dolphin_is_most_like_a_porpoise(self):
        zoo = shared_data("real", "zoo.data")
        self.assertEqual(records("neighbors", zoo, "--name", "DOLPHIN")[0]["name"], "porpoise")
        self.assertIn("dolphin", run("neighbors", zoo, "--name", "dolfin")[2])
        # The file has two frogs.
        status, _, err = run("neighbors", zoo, "--name", "frog")
        self.assertTrue(status)
        self.assertRegex(err, r"25.*26")

    def test_queries_by_name_by_columns_and_from_a_file(self):
        pets = self.file(PETS)
        self.assertEqual(records("neighbors", pets, "--name", "tom")[0]["name"], "Kit")
        self.assertEqual(records("neighbors", pets, "mass=29")[0]["name"], "Fido")
        self.assertIn("'mass'", run("neighbors", pets, "mas=29")[2].splitlines()[-1])
        asked = self.file("coat,mass\nfeathers,0.3\n,31\n")
        found = records("neighbors", pets, "--queries", asked, "-k", 1)
        self.assertEqual([row["name"] for row in found], ["Tweety", "Rex"])

    def test_a_column_of_names_is_not_taken_for_the_label(self):
        text = "name,x,y\nAnn,1,2\nBob,3,4\nCy,9,9\nDi,2,2\n"
        self.assertEqual(records("neighbors", "-", "--name", "Ann", stdin=text)[0]["name"], "Di")

    def test_a_querys_category_is_matched_in_any_case_or_reported(self):
        self.assertEqual(records("neighbors", "-", "coat=FEATHERS", stdin=PETS)[0]["name"], "Polly")
        self.assertIn("no row has 'wool'", run("neighbors", "-", "coat=wool", stdin=PETS)[2])

    def test_an_empty_query_does_not_stop_the_others(self):
        found = cs.nearest_rows(cs.Dataset(column(1, 5)), [[None], [4]], 1, metric="euclidean")
        self.assertEqual(found, [[], [(1, 1)]])

    def test_names_are_in_matrices_and_clusters(self):
        self.assertIn("Tweety", run("matrix", "-", stdin=PETS)[1])
        self.assertEqual(records("cluster", "-", "-k", 3, stdin=PETS)[4]["name"], "Polly")
