"""Which iris is this flower most like? Average each species, then measure in three ways."""

from math import degrees

import centroidsim as cs

flowers = cs.load_iris()
flower = [5.1, 3.4, 1.5, 0.2]

model = cs.NearestCentroid().fit(flowers)
for species, average in zip(model.classes_, model.centroids_):
    print(
        f"{species:16}",
        [round(value, 3) for value in average],
        f"angle {degrees(cs.angle(flower, average)):.3f}",
        f"euclidean {cs.euclidean(flower, average):.3f}",
        f"manhattan {cs.manhattan(flower, average):.3f}",
    )

for metric in "cosine", "euclidean", "manhattan":
    model = cs.NearestCentroid(metric).fit(flowers)
    right = round(model.score(flowers) * len(flowers))
    print(f"{metric}: {model.predict_one(flower)}, with {right} of {len(flowers)} rows right")
