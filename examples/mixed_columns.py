"""Numbers and categories in one table: scale the first kind, and one-hot encode the second."""

from pathlib import Path

import centroidsim as cs

categories = ["sex", "education", "occupation"]
table = cs.read_csv(Path(__file__).with_suffix(".csv"), label=None, categorical=categories)

numbers = cs.MinMaxScaler().fit_transform(table.select(["benefit_base", "issue_age"]))
a, b = numbers[0], numbers[1]
print("scaled rows 0 and 1:", a, b)
print(f"euclidean {cs.euclidean(a, b):.6f}")
print(f"manhattan {cs.manhattan(a, b):.6f}")
print(f"cosine similarity {cs.cosine_similarity(a, b):.6f}")

flags = cs.OneHotEncoder().fit_transform(table.select(categories))
a, b = flags[0], flags[2]
print("one-hot columns:", flags.feature_names)
print("row 0:", *map(int, a))
print("row 2:", *map(int, b))
print(f"cosine similarity {cs.cosine_similarity(a, b):.6f}")
print(f"jaccard similarity {cs.jaccard_similarity(a, b):.6f}")
print(f"hamming {cs.hamming(a, b):.0f}")
