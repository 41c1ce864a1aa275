"""The cosine similarity of every iris with every other."""

import centroidsim as cs

matrix = cs.similarity_matrix(cs.load_iris())
one_of_each = 0, 50, 100
for row in one_of_each:
    print(f"row {row:3}:", *(f"{matrix[row][other]:.4f}" for other in one_of_each))
print("symmetric:", matrix == [list(column) for column in zip(*matrix)])
print("diagonal:", {row[at] for at, row in enumerate(matrix)})
