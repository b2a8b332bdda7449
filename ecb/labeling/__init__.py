"""Labelling the rest of a table with few labels: the logic of `ecb-label`."""
