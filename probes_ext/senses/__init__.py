"""Analyses of which sense a model gives a probe word, and what they share."""
