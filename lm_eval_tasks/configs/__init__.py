"""The task files that the harness indexes."""

from pathlib import Path

FOLDER = str(Path(__file__).parent)
