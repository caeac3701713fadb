from importlib.util import find_spec

import numpy as np
import pytest

from benchmarks.patching import compare
from benchmarks.timing import isolated
from tests import tiny


@pytest.mark.skipif(not find_spec("nnsight"), reason="nnsight is not installed")
def test_patch_and_selfie_match_nnsight(tmp_path):
    # In a process of its own, since importing nnsight alters torch.
    (patched, read), _ = isolated(compare, str(tiny.save(tmp_path, seed=1)), True, 2, 4, 1)
    largest = np.abs(patched.peer).max()  # a random model's shifts are small, so 1e-4 alone would be easy
    assert patched.ours == pytest.approx(patched.peer, abs=min(1e-4, largest / 1000))
    assert read.ours == read.peer
    assert len(set(read.ours)) > 1
