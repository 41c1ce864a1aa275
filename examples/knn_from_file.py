"""Split a file 67/33, classify by vote, and report. With no file named, it uses iris."""

import sys

import centroidsim as cs

data = cs.read_csv(sys.argv[1]) if sys.argv[1:] else cs.load_iris()
train, test, _, truth = cs.train_test_split(data)
print(f"{len(train)} training rows, {len(test)} test rows")

model = cs.KNeighborsClassifier(3).fit(train)
predictions = model.predict(test)
print(f"accuracy {cs.accuracy_score(truth, predictions):.1%}")
for label, counts in zip(
    model.classes_, cs.confusion_matrix(truth, predictions, labels=model.classes_)
):
    print(f"{label:16}", *(f"{count:4}" for count in counts))
