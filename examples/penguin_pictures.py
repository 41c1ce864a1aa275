"""A heat map of all pairs of penguins, and three clusters. It writes two SVG files here."""

import centroidsim as cs

penguins = cs.load_penguins()
scaler = cs.MinMaxScaler().fit(penguins)
scaled = scaler.transform(penguins)

print(f"largest distance {max(map(max, cs.pairwise_distances(scaled))):.6f}")
cs.heatmap(
    cs.similarity_matrix(scaled, metric="euclidean"),
    penguins.y,
    title="How alike is each pair of penguins?",
    x_name="penguin",
    y_name="penguin",
    value_name="1 - distance",
).save("penguin_heatmap.svg")

model = cs.KMeans(3).fit(scaled)
print(f"inertia {model.inertia_:.6f}, sizes", sorted(map(model.labels_.count, range(3))))
cs.scatter(
    penguins,
    [f"cluster {label}" for label in model.labels_],
    x="bill_length_mm",
    y="body_mass_g",
    centers=scaler.inverse_transform(model.cluster_centers_),
    title="Penguins in three clusters",
).save("penguin_clusters.svg")

dense = cs.DBSCAN(0.2).fit(scaled)
print(f"DBSCAN: {len(dense.core_sample_indices_)} core rows, {dense.labels_.count(-1)} noise")
