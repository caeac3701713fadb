from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def reference():
    folder = Path(__file__).resolve().parents[2] / "shared" / "reference"
    if not folder.is_dir():
        pytest.skip("the papers' reference data is not in ../shared/reference")
    return folder
