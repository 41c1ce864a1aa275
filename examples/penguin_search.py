"""Distances between penguins, and why the columns must be scaled first."""

import centroidsim as cs

raw = cs.load_penguins()
print(f"rows 0 and 1: manhattan {cs.manhattan(raw[0], raw[1]):.1f}")
print(f"rows 0 and 1: euclidean {cs.euclidean(raw[0], raw[1]):.6f}")

# Body mass in grams dwarfs the rest, so all raw rows point almost the same way.
scaled = cs.MinMaxScaler().fit_transform(raw)
for name, rows in ("raw", raw), ("scaled", scaled):
    print(f"rows 0 and 300, {name}: similarity {cs.cosine_similarity(rows[0], rows[300]):.6f}")

for metric in "manhattan", "euclidean", "cosine":
    nearest = cs.NeighborIndex(scaled, metric).nearest_to_row(0)[0]
    print(f"nearest to row 0 by {metric}: row {nearest.row}")
