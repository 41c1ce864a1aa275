"""From a row to a point: features, the maps that they make up, and the metrics fitted on them."""
