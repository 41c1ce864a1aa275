"""Ten random points, and a line from the middle to the nearest. It writes an SVG file here."""

from random import Random

import centroidsim as cs

random = Random(3)
points = cs.Dataset([[random.random(), random.random()] for _ in range(10)], None, ["x", "y"])
query = [0.5, 0.5]

nearest = cs.NeighborIndex(points, method="kdtree").nearest(query)
print(f"nearest: row {nearest[0].row}, at {nearest[0].distance:.4f}")
cs.neighbors_plot(points, query, nearest, title="The nearest of ten points").save("kdtree.svg")
