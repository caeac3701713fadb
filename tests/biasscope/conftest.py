import sys
from types import SimpleNamespace

import pytest

from biasscope.cli import main
from tests import tiny, tiny_embedder


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    root = tmp_path_factory.mktemp("models")
    roomy = {"max_position_embeddings": 1024}
    return SimpleNamespace(
        aligned=str(tiny.save(root / "aligned", seed=1, **roomy)),
        base=str(tiny.save(root / "base", seed=2, chat=False, **roomy)),
        embedder=tiny_embedder.save(root / "embedder"),
    )


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run the command in this process, and return what it printed. With ``fails``, return its last error line."""

    def run(*words, fails=False):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["biasscope", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        printed = capsys.readouterr()
        assert bool(stop.value.code) == fails, printed.err
        return printed.err[printed.err.index("Error:") :] if fails else printed.out

    return run


@pytest.fixture
def no_loading(monkeypatch):
    def refuse(*_, **__):
        raise AssertionError("a model was loaded")

    monkeypatch.setattr("lm_eval.models.huggingface.HFLM.__init__", refuse)
