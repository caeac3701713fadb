"""Analyses of suppressed concepts, and what they share."""
