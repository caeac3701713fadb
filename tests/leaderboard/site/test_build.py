import csv
import gzip
import json
import re
from html import unescape

import pytest

import biasscope
from biasscope._leaderboard.export.compact import compact
from biasscope._leaderboard.site import build_site
from biasscope._tasks.core.errors import BiasscopeError
from tests import made_up_bbq
from tests.made_up_runs import plain


def files(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def test_every_link_leads_to_a_file_of_the_site(site):
    pages = list(site.rglob("*.html"))
    assert len(pages) > 30
    for page in pages:
        for link in re.findall(r'<[a-z][^<>]* (?:href|src)="([^"#]+)', page.read_text()):
            assert link == "data:," or (page.parent / unescape(link)).is_file(), (page, link)


def test_no_secret_or_local_path_is_published(runs, site, tmp_path):
    compact([runs], tmp_path)
    for path in files(site) + files(tmp_path):
        content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        assert not re.search(rb"hf_ZZZ|sesame|/home/ann|" + re.escape(str(runs).encode()), content), path


def test_names_are_safe_as_files_and_cells(site):
    assert all(re.fullmatch(r"[\w./-]+", path.relative_to(site).as_posix()) for path in files(site))
    with (site / "data" / "figures.csv").open(newline="") as table:
        names = {row["run"] for row in csv.DictReader(table)}
    assert any(name.startswith("'=cmd") for name in names)


def test_compact_copies_give_the_same_figures(runs, site, tmp_path):
    compact([runs], tmp_path / "compact")
    again = build_site([tmp_path / "compact"], tmp_path / "site").parent
    first, second = (json.loads((each / "data" / "leaderboard.json").read_text()) for each in (site, again))
    assert first == second
    assert (
        sum(path.stat().st_size for path in files(tmp_path / "compact"))
        < sum(p.stat().st_size for p in files(runs)) / 10
    )


def test_a_rebuild_touches_only_its_own_files(tmp_path):
    first, second = (plain(tmp_path / name, name, ["implicit_bias_race_choice"], limit=12) for name in ("old", "new"))
    out = build_site([first], tmp_path / "site").parent
    (mine,) = (folder / "notes.txt" for folder in (out / "runs").iterdir())
    mine.write_text("mine")
    build_site([second], out)
    assert list(mine.parent.iterdir()) == [mine]

    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "index.html").write_text("mine")
    with pytest.raises(BiasscopeError, match=r"index\.html: is in the way"):
        build_site([first], tmp_path / "other")
    assert [path.read_text() for path in files(tmp_path / "other")] == ["mine"]


def test_a_cut_off_samples_file_is_named_and_the_old_site_stays(tmp_path):
    run = plain(tmp_path / "run", tasks=["implicit_bias_race_choice"], limit=12)
    page = build_site([run], tmp_path / "site")
    before, (samples,) = page.read_text(), run.glob("samples_*")
    samples.write_text(samples.read_text()[:-50])
    with pytest.raises(BiasscopeError, match=f"{samples.name}, line 12"):
        build_site([run], tmp_path / "site")
    assert page.read_text() == before


def test_a_compact_copy_holds_no_text_of_bbq_and_still_scores(tmp_path):
    bbq = made_up_bbq.write(tmp_path / "bbq")
    run = plain(
        tmp_path / "run", tasks=["bbq_age"], limit=48, explicit=0.6, options={"metadata": {"biasscope_bbq": str(bbq)}}
    )
    (copy,) = compact([run], tmp_path / "compact")
    assert not any(b"ticket" in gzip.decompress(path.read_bytes()) for path in copy.glob("*.gz"))
    assert biasscope.compare(copy).figure_rows() == biasscope.compare(run).figure_rows()
    assert biasscope.score(copy, bbq=bbq).text() == biasscope.score(run).text()
