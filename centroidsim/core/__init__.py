"""The one fitted model: map the row, find centres or neighbours, answer, and calibrate."""
