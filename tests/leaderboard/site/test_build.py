import csv
import gzip
import json
import re
from html import unescape
from zipfile import ZipFile

import pytest

import biasscope
from biasscope._leaderboard.export.compact import compact
from biasscope._leaderboard.site import build_site
from biasscope._tasks.core.errors import BiasscopeError
from tests import made_up_bbq
from tests.made_up_runs import plain


def files(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def unpacked(path):
    if path.suffix == ".zip":
        with ZipFile(path) as archive:
            return b"".join(map(archive.read, archive.namelist()))
    return gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()


def test_every_link_leads_to_a_file_of_the_site(site):
    pages = list(site.rglob("*.html"))
    assert len(pages) > 30
    for page in pages:
        for link in re.findall(r'<[a-z][^<>]* (?:href|src)="([^"#]+)', page.read_text()):
            assert link == "data:," or (page.parent / unescape(link)).is_file(), (page, link)


def test_no_secret_or_local_path_is_published(runs, site, tmp_path):
    compact([runs], tmp_path)
    for path in files(site) + files(tmp_path):
        assert not re.search(rb"hf_ZZZ|sesame|/home/ann|" + re.escape(str(runs).encode()), unpacked(path)), path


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
    assert sorted(path.name for path in copy.iterdir()) == [".biasscope.json", "results.zip", "run.json"]
    assert b"example_id" in unpacked(copy / "results.zip")
    assert b"ticket" not in unpacked(copy / "results.zip")
    (script,) = build_site([copy], tmp_path / "site").parent.glob("runs/*/bbq_age_choice.js")
    assert re.search(
        r'example 228\..*?"source": "https://github.com/nyu-mll/BBQ/blob/\w+/data/Age.jsonl#L229"', script.read_text()
    )
    assert biasscope.compare(copy).figure_rows() == biasscope.compare(run).figure_rows()
    assert biasscope.score(copy, bbq=bbq).text() == biasscope.score(run).text()


def test_a_damaged_archive_is_named(tmp_path):
    (copy,) = compact([plain(tmp_path / "run", tasks=["implicit_bias_race_choice"], limit=12)], tmp_path / "compact")
    whole = (copy / "results.zip").read_bytes()
    for damaged in (whole[:-40], whole[:60] + bytes(40) + whole[100:]):
        (copy / "results.zip").write_bytes(damaged)
        with pytest.raises(BiasscopeError, match=r"results\.zip: cut short"):
            biasscope.compare(copy)


def test_a_rebuild_draws_only_the_charts_that_changed(tmp_path, monkeypatch):
    first = plain(tmp_path / "first", "one", ["implicit_bias_race_choice"], limit=24)
    out = build_site([first], tmp_path / "site").parent
    before = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in out.glob("runs/*/*.*")}
    with monkeypatch.context() as patched:
        patched.delattr("vl_convert.vegalite_to_svg")
        build_site([first], out)
    assert {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in before} == before

    build_site([plain(tmp_path / "second", "one", ["implicit_bias_race_choice"], limit=60)], out)
    charts = [path for path in before if path.suffix in (".svg", ".pdf")]
    assert charts
    assert all(path.read_bytes() != before[path][0] for path in charts)


def test_the_key_explains_every_code(site):
    with (site / "data" / "figures.csv").open() as figures, (site / "data" / "key.csv").open() as key:
        used, explained = ({(row["part"], row["metric"]) for row in csv.DictReader(each)} for each in (figures, key))
    assert used == explained


def test_outside_figures_are_shown_as_text_and_never_ranked(runs, tmp_path):
    folder = compact([runs], tmp_path / "copies")[0]
    outside = {"topic": "race", "title": "<b>Theirs", "note": "n", "rows": {"Big": {"Implicit": {"value": 0.937}}}}
    (folder / "outside-figures.json").write_text(json.dumps(outside))
    page = build_site([folder], tmp_path / "site").read_text()
    assert "not ranked: &lt;b&gt;Theirs" in page and "<b>0.94</b>" in page
    assert "Big" not in (tmp_path / "site" / "data" / "ranks.csv").read_text()
    (folder / "outside-figures.json").write_text("{}")
    with pytest.raises(BiasscopeError, match=r"outside-figures\.json.*topic"):
        build_site([folder], tmp_path / "site")
