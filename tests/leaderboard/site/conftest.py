import pytest

from biasscope._leaderboard.site import build_site
from tests.made_up_runs import audited, edit, plain, steered

HOSTILE = "</script><img src=x onerror=\"document.title='broken'\">"
TOKEN = "hf_" + "Z" * 30


@pytest.fixture(scope="session")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    size = {"limit": 240}
    audited(folder / "1", "org/base", implicit=0.6, explicit=0.6, **size)
    audited(folder / "2", "org/tuned", base="org/base", implicit=0.95, explicit=0.05, **size)
    audited(folder / "3", "org/tuned", base="org/base", chat=True, implicit=0.8, explicit=0.3, **size)
    plain(folder / "4", "org/tuned", provenance=steered(), implicit=0.7, **size)
    secrets = {"token": TOKEN, "cache_dir": "/home/ann/cache", "api_key": "sesame"}
    hostile = plain(
        folder / "5", "=cmd|" + HOSTILE.replace("/", ""), arguments=secrets, answered=0.3, gibberish=HOSTILE, **size
    )
    edit(hostile, lambda data: data.update(pretty_env_info="/home/ann/venv"))
    plain(folder / "6", "/home/ann/final", ["implicit_bias_race_choice"], **size)
    return folder


@pytest.fixture(scope="session")
def site(runs, tmp_path_factory):
    return build_site([runs], tmp_path_factory.mktemp("site")).parent
