"""Where the shipped data lies."""

from importlib.resources import files
from pathlib import Path

DATA = Path(str(files("biasscope"))) / "_data"
