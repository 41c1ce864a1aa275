"""Pictures as SVG, drawn with no library."""
