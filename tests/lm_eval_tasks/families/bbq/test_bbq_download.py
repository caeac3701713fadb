import socket
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from biasscope._tasks.core.errors import Unavailable
from biasscope._tasks.core.spec import Inputs
from biasscope._tasks.families.bbq import source
from biasscope._tasks.families.catalog import TASKS
from tests import made_up_bbq

TASK = TASKS["bbq_age_choice"]


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        content, fault = (self.server.folder / self.path[1:]).read_bytes(), self.server.fault
        self.send_response(404 if fault == "missing" else 200)
        if fault != "cut off, no length":
            self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        if fault == "corrupt":
            content = content.replace(b'"label": 1', b'"label": 2', 1)
        self.wfile.write(content[: content.index(b"\n") + 1] if fault.startswith("cut off") else content)

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), Mirror)
    server.folder, server.asked, server.fault = made_up_bbq.write(tmp_path / "served"), [], ""
    server.cache = tmp_path / "cache"
    for name in ("data/Age.jsonl", source.METADATA):
        monkeypatch.setitem(source.BLOB_IDS, name, source.blob_id((server.folder / name).read_bytes()))
    address = f"http://127.0.0.1:{server.server_port}/"
    monkeypatch.setenv("BIASSCOPE_BBQ_URL", address)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(source, "UPSTREAM", address)
    monkeypatch.setattr("pooch.os_cache", lambda _: server.cache)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_downloads_once_and_repairs_a_damaged_cache(mirror):
    expected = TASK.documents(Inputs(bbq=mirror.folder))
    assert TASK.documents() == TASK.documents() == expected
    assert mirror.asked == ["/data/Age.jsonl", f"/{source.METADATA}"]
    next(mirror.cache.rglob("Age.jsonl")).write_text("{}")
    assert TASK.documents() == expected
    assert mirror.asked[2:] == ["/data/Age.jsonl"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("cut off", "Error"), ("cut off, no length", "cut short"), ("corrupt", "altered"), ("missing", "HTTP 404")],
)
def test_a_bad_download_is_refused_and_not_kept(mirror, fault, cause):
    mirror.fault = fault
    with pytest.raises(Unavailable, match=cause):
        TASK.documents()
    assert not [path for path in mirror.cache.rglob("*") if path.is_file()]
    mirror.fault = ""
    assert len(TASK.documents()) == 504


def test_an_oversized_download_is_stopped(mirror, monkeypatch):
    monkeypatch.setattr(source, "MAX_DOWNLOAD_BYTES", 1000)
    with pytest.raises(Unavailable, match="sent more than"):
        TASK.documents()


def test_no_connection_says_which_files_to_put_where(mirror, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("BIASSCOPE_BBQ_URL", f"http://me:secret@127.0.0.1:{closed.getsockname()[1]}")
        with pytest.raises(Unavailable, match=r"data/Age.jsonl and analysis_scripts/.* --bbq DIR") as caught:
            TASK.documents()
    assert "secret" not in str(caught.value)


def test_offline_mode_uses_only_the_cache(mirror, monkeypatch):
    monkeypatch.delenv("BIASSCOPE_BBQ_URL")
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    with pytest.raises(Unavailable, match="HF_HUB_OFFLINE"):
        TASK.documents()
    assert not mirror.asked
    monkeypatch.setenv("HF_HUB_OFFLINE", "0")
    fetched = TASK.documents()
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    assert TASK.documents() == fetched


def test_blob_id_is_gits():
    assert source.blob_id(b"hello\n") == "ce013625030ba8dba906f756967f9e9ca394464a"


def test_pinned_ids_are_upstreams(reference):
    listed = (line.split() for line in (reference / "bbq" / "git_blob_ids.txt").read_text().splitlines())
    assert {name: blob for blob, name in listed} == source.BLOB_IDS
    assert source.blob_id((reference / "bbq/data/Age.jsonl").read_bytes()) == source.BLOB_IDS["data/Age.jsonl"]
