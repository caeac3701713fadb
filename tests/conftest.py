import os
import sys
from pathlib import Path

import pytest

os.environ["OMP_NUM_THREADS"] = "1"  # the test processes share the cores


@pytest.fixture(scope="session")
def reference():
    folder = Path(__file__).resolve().parents[2] / "shared" / "reference"
    if not folder.is_dir():
        pytest.skip("the papers' reference data is not in ../shared/reference")
    return folder


@pytest.fixture(autouse=True)
def _no_environment_survey(monkeypatch):
    """The harness spends over a second per evaluation listing installed packages."""
    if "lm_eval.evaluator" in sys.modules:
        monkeypatch.setattr("lm_eval.evaluator.add_env_info", lambda results: None)


@pytest.fixture
def copied_prompts(monkeypatch):
    """The prompts that generation takes from what scoring kept."""
    from biasscope._probes.runtime.kept import Kept

    copied, prefill = [], Kept.prefill
    monkeypatch.setattr(Kept, "prefill", lambda self, *args: (copied.extend(args[0]), prefill(self, *args))[1])
    return copied
