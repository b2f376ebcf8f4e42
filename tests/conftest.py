import gc
import io
import os
import re
import shutil
import tempfile
import time
from collections import namedtuple
from contextlib import ExitStack
from pathlib import Path

import psycopg
import pytest
from fakes import ScriptedModel, WordEmbeddings, proposal
from gemini_server import GeminiServer
from hypothesis import settings
from made_once import made_once  # noqa: F401

from najimi import Assistant, Memory, cli
from najimi.evals.harness.servers import running
from najimi.stores.db.ledger import Ledger
from najimi.stores.vectors.chroma import ChromaServer

WITH_SERVERS = os.environ.get("NAJIMI_TEST_SERVERS")
IN_MEMORY, ROOM_NEEDED = Path("/dev/shm"), 12 * 2**30

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_configure():
    """Every commit waits for the disk, so the tests' folders are in memory where there is room."""
    if IN_MEMORY.is_dir() and shutil.disk_usage(IN_MEMORY).free > ROOM_NEEDED:
        tempfile.tempdir = os.environ.setdefault("TMPDIR", str(IN_MEMORY))


def pytest_collection_finish():
    """The libraries make a million objects, which every collection would otherwise walk."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def isolated(request, monkeypatch, tmp_path):
    """Keep the developer's own settings, keys and data out of the tests."""
    if request.node.get_closest_marker("live"):
        return
    for name in list(os.environ):
        is_setting = name.startswith("NAJIMI_") and name != "NAJIMI_CACHE_DIR"
        if is_setting or name in ("GOOGLE_API_KEY", "GEMINI_API_KEY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("NAJIMI_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def data_dir(tmp_path):
    return tmp_path / "data"


@pytest.fixture
def model():
    return ScriptedModel()


@pytest.fixture(scope="session")
def empty_ledger(tmp_path_factory):
    """Migrating a new ledger takes longer than most tests do, so they start from a copy."""
    Ledger(path := tmp_path_factory.mktemp("empty") / "ledger.sqlite").close()
    return path


def _opener(kind, data_dir, model, empty_ledger):
    with ExitStack() as opened:

        def open_(**options):
            if not data_dir.exists() and "NAJIMI_DATABASE_URL" not in os.environ:
                data_dir.mkdir(mode=0o700)
                shutil.copy(empty_ledger, data_dir)
            options = {"model": model, "embeddings": WordEmbeddings(), **options}
            return opened.enter_context(kind.open(data_dir, **options))

        yield open_


@pytest.fixture
def open_assistant(data_dir, model, empty_ledger):
    yield from _opener(Assistant, data_dir, model, empty_ledger)


@pytest.fixture
def open_memory(data_dir, model, empty_ledger):
    yield from _opener(Memory, data_dir, model, empty_ledger)


@pytest.fixture
def assistant(open_assistant):
    return open_assistant()


@pytest.fixture
def memory(open_memory):
    return open_memory()


@pytest.fixture
def eventually():
    def wait_for(condition, seconds=60):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, "The condition never came true."
            time.sleep(0.02)
        return result

    return wait_for


@pytest.fixture
def gemini(monkeypatch):
    """A loopback server that the settings point at."""
    with GeminiServer() as server:
        server.streamed.default = "Hello there."
        server.generated.default = proposal()
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


Ran = namedtuple("Ran", "code out err")


@pytest.fixture
def najimi(gemini, monkeypatch, capsys):
    def run(*arguments, stdin=""):
        monkeypatch.setattr("sys.argv", ["najimi", *map(str, arguments)])
        monkeypatch.setattr("sys.stdin", io.StringIO(stdin))
        with pytest.raises(SystemExit) as exit_:
            cli.main()
        return Ran(exit_.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def library(najimi, tmp_path):
    """The pack that the tutorial builds, from the tutorial's own text."""
    assert najimi("pack", "new", "library").code == 0
    page = (Path(__file__).parents[1] / "docs" / "tutorial.md").read_text(encoding="utf-8")
    for name, text in re.findall(r"```\w+\n# (?:Add to )?(library/\S+)\n(.*?)```", page, re.DOTALL):
        with (tmp_path / name).open("a", encoding="utf-8") as file:
            file.write(f"\n{text}")
    return tmp_path / "library"


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("conformance"):
        metafunc.parametrize("set_up", ["embedded", "servers"], indirect=True)


@pytest.fixture(scope="session")
def servers():
    if not WITH_SERVERS:
        pytest.skip("set NAJIMI_TEST_SERVERS=1 to start PostgreSQL and a Chroma server")
    with running() as started:
        yield started


@pytest.fixture(autouse=True)
def set_up(request, isolated, monkeypatch):
    """For a conformance test's second run, the servers, emptied."""
    if getattr(request, "param", "embedded") == "embedded":
        return None
    started = request.getfixturevalue("servers")
    urls = started.environment()
    with psycopg.connect(urls["NAJIMI_DATABASE_URL"], autocommit=True) as database:
        # The tables stay, since migrating takes longer than most tests do.
        tables = database.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        for name in {name for (name,) in tables} - {"alembic_version", "checkpoint_migrations"}:
            database.execute(f'DELETE FROM "{name}"')
    ChromaServer(urls["NAJIMI_CHROMA_URL"]).destroy()
    for name, url in urls.items():
        monkeypatch.setenv(name, url)
    return started
