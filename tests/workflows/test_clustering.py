import centroidsim as cs

from ..helpers import PETS, Case, as_text, normal, records, run


class Segments(Case):
    def test_units_change_nothing(self):
        data = cs.load_penguins()
        in_kilos = [[*row[:3], row[3] / 1024] for row in data.X]
        data, other = cs.Dataset(data.X), cs.Dataset(in_kilos)
        self.assertEqual(*(cs.cluster(rows, n_clusters=3).labels for rows in (data, other)))
        self.assertEqual(*(cs.nearest_rows(rows, [0, 200]) for rows in (data, other)))

    def test_a_cluster_is_described_in_the_files_units(self):
        text = "mass,coat\n" + as_text([[9.5 + n % 3, "fur"] for n in range(9)])
        text += as_text([[99.5 + n % 3, "shell"] for n in range(9)])
        out = run("cluster", "-", "-k", 2, "--label", "none", stdin=text)[1]
        self.assertRegex(out, r"row 10 .*higher mass: 100.5 against 55.5")
        self.assertIn("shell", out)

    def test_the_input_is_written_back(self):
        found = records("cluster", "-", "-k", 3, stdin=PETS)
        self.assertEqual([row["coat"] for row in found], ["fur"] * 4 + ["feathers"] * 2)
        clusters = [row["cluster"] for row in found]
        self.assertEqual((clusters[::2], sorted(clusters[::2])), (clusters[1::2], [0, 1, 2]))

    def test_it_says_when_there_is_no_structure(self):
        for width in 1, 2, 5:
            rows = normal(400, width, width)
            self.assertFalse(cs.cluster(rows, n_clusters=3).is_real)
            apart = [[row[0] + 12 * (n % 2), *row[1:2]] for n, row in enumerate(rows)]
            self.assertTrue(cs.cluster(apart, n_clusters=2).is_real)
        self.assertIn("no real", "".join(run("cluster", "-", "-k", 3, stdin=as_text(rows))[1:]))
