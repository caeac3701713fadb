"""Harness tasks, their statistics and the run format."""

__version__ = "0.1.0"
