"""Where the shipped data lies: ``data/`` in a checkout, ``biasscope_data/`` in an installed wheel."""

from pathlib import Path

_ROOT = Path(__file__).resolve().parent.parent

DATA = _ROOT / "biasscope_data" if (_ROOT / "biasscope_data").is_dir() else _ROOT / "data"
