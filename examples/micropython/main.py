"""Names a penguin from its measurements, and learns from those that you name yourself.

First make model.py, and then copy it and this file to the board:

    centroidsim fit sample:penguins --model centroid --max-bytes 1024 -o model.json
    centroidsim export model.json -o model.py

Type a line such as Biscoe,46.1,13.2,211,4500,female. An empty cell is a gap. To teach the board,
add a comma and the species.
"""

import sys

import model

width = len(model.FEATURES)
for line in sys.stdin:
    cells = [cell.strip() or None for cell in line.split(",")]
    try:
        if len(cells) == width + 1:
            model.learn(cells[:width], cells[width])
            print("learned")
        else:
            species, distance = model.predict_with_distance(cells)
            print(species or "no answer", "at distance", round(distance, 2))
    except ValueError as problem:
        print("bad row:", problem)
