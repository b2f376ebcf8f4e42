"""The embedded Chroma's own process, and the address of a Chroma server."""

import logging
import subprocess
import sys
import threading
from base64 import b64encode
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import numpy as np
import pytest
from fakes import WordEmbeddings
from filelock import FileLock

from najimi import InputError, Memory, StoreError
from najimi.scripts.disk import found_on_disk
from najimi.settings import Settings
from najimi.stores.vectors import child_process
from najimi.stores.vectors.child_process import child
from najimi.stores.vectors.chroma import ChromaServer

UNGUARDED_SCRIPT = """
import os, sys
from fakes import WordEmbeddings
from najimi import Memory

memory = Memory.open(sys.argv[1], embeddings=WordEmbeddings())
memory.add("u", "keeps bees")
print("chromadb" in sys.modules, flush=True)
os._exit(0)
"""


def test_the_child_is_given_no_text_and_no_secret(open_assistant, monkeypatch):
    sent, started = [], []
    ask, popen = child.ask, subprocess.Popen
    monkeypatch.setenv("SHOP_PASSWORD", "hunter2")
    monkeypatch.setattr(child, "ask", lambda *args: sent.append(args) or ask(*args))
    monkeypatch.setattr(
        child_process.subprocess, "Popen", lambda *a, **k: started.append(k) or popen(*a, **k)
    )
    child.stop()
    with open_assistant() as assistant:
        assistant.send("mika", "My hobby is falconry.", message_id="falconry-1").verdict()
        assistant.memory.erase("mika")
    assert "upsert" in repr(sent) and "falconry" not in repr(sent) and "mika" not in repr(sent)
    assert started[0]["env"] and "hunter2" not in repr(started[0])


def test_the_child_runs_nothing_of_the_users_script_and_ends_with_its_parent(data_dir, tmp_path):
    (script := tmp_path / "script.py").write_text(
        f"import sys; sys.path.append({str(Path(__file__).parents[1])!r})\n{UNGUARDED_SCRIPT}"
    )
    # The child inherits standard error, so this returns only once both have ended.
    ran = subprocess.run([sys.executable, script, data_dir], capture_output=True, timeout=120)
    assert (ran.stdout, ran.stderr) == (b"False\n", b"")
    FileLock(data_dir / "chroma.child.lock", timeout=0).acquire()


def test_one_child_serves_all_folders_and_its_death_loses_nothing(memory, tmp_path, caplog):
    with Memory.open(tmp_path / "other", embeddings=WordEmbeddings()) as other:
        for each in (memory, other):
            each.add("u", "keeps bees")
        child._process.kill()
        for each in (memory, other):
            each.add("u", "keeps goats")
            assert each.services.store.index.disagreements() == 0
    assert caplog.text == ""


def test_a_file_that_the_childs_death_cut_short_does_not_stop_its_owner(memory, data_dir):
    kept = memory.add("u", "keeps bees")
    memory.erase(memory.add("other", "keeps goats").customer)  # Chroma then writes the file.
    next(data_dir.glob("chroma/*/index_metadata.pickle")).write_bytes(b"")
    assert len(memory.services.store.index.vectors([kept])) == 1
    memory.services.store.index.heal()
    assert memory.services.store.index.disagreements() == 0


def test_reading_a_profile_starts_no_child(open_memory, monkeypatch):
    with open_memory() as memory:
        memory.add("u", "Kobe", slot="address")
    monkeypatch.setattr(child, "ask", lambda *_: pytest.fail("The child was asked."))
    with open_memory() as memory:
        assert memory.profile("u")["address"].value == "Kobe"


def test_text_that_an_earlier_version_left_in_chromas_files_is_wiped(open_memory, data_dir):
    with open_memory() as memory:
        memory.add("u", "keeps bees")
    for name in ("length.bin", "data_level0.bin"):
        with next(data_dir.glob(f"chroma/*/{name}")).open("r+b") as file:
            file.seek(-8, 2)
            file.write(b"falconry")
    assert open_memory().services.store.index.disagreements() == 0
    assert found_on_disk(data_dir, [b"falconry"]) == {}


class Proxy(BaseHTTPRequestHandler):
    """Serves Chroma under /team a/, to those who have the password."""

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        prefix, login = "/team%20a/", f"Basic {b64encode(b'bo:s3cret/@').decode()}"
        if self.headers["Authorization"] != login:
            answer = httpx.Response(401)
        elif not self.path.startswith(prefix):
            answer = httpx.Response(404)
        else:
            url = f"{self.server.chroma}/{self.path.removeprefix(prefix)}"
            as_json = {"Content-Type": "application/json"}
            answer = httpx.request(self.command, url, content=body, headers=as_json)
        self.send_response(answer.status_code)
        self.end_headers()
        self.wfile.write(answer.content)

    do_POST = do_DELETE = do_GET


@pytest.fixture
def proxy():
    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_servers_path_and_password_are_used(servers, proxy, caplog):
    caplog.set_level(logging.DEBUG)
    proxy.chroma = servers.environment()["NAJIMI_CHROMA_URL"]
    url = f"http://bo:s3cret%2F@@127.0.0.1:{proxy.server_port}/team%20a/"
    with closing(ChromaServer(url)) as chroma:
        chroma.destroy()
        chroma.put({"key": np.ones(3, np.float32)})
        assert chroma.ids() == {"key"}
    assert "s3cret" not in caplog.text


@pytest.mark.parametrize(("password", "status"), [("s3cret", 401), ("s3cret%2F%40", 404)])
def test_a_servers_refusal_is_told_without_the_password(proxy, caplog, password, status):
    caplog.set_level(logging.DEBUG)
    url = f"http://bo:{password}@127.0.0.1:{proxy.server_port}/elsewhere"
    chroma = ChromaServer(url)
    for problem in (f"/elsewhere: it answered {status}", "is down"):
        with pytest.raises(StoreError, match=problem) as raised:
            chroma.ids()
        assert "s3cret" not in f"{raised.value} {raised.value.__cause__} {caplog.text}"
    assert "s3cret" not in repr(Settings(chroma_url=url))


@pytest.mark.parametrize(
    "url",
    ["bo:s3cret@host", "http://bo:s3cret/x@host", "http://bo:1/s3cret@host", "http://:s3cret"],
)
def test_an_address_that_cannot_be_read_is_refused_and_not_quoted(url):
    with pytest.raises(InputError, match="chroma_url must look like") as raised:
        ChromaServer(url)
    assert "s3cret" not in str(raised.value)
