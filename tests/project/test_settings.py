import pytest

from najimi import InputError
from najimi.server.app import create_app
from najimi.settings import Settings, scratch_folder


def test_arguments_beat_variables_which_beat_the_files(tmp_path, monkeypatch):
    (tmp_path / "najimi.toml").write_text("window = 4\npack = 'shop'\n", encoding="utf-8-sig")
    assert Settings.load().window == 4
    (tmp_path / ".env").write_bytes(b"\xef\xbb\xbfNAJIMI_WINDOW=6\r\nGEMINI_API_KEY=abc\r\n")
    assert Settings.load(window=None).window == 6
    monkeypatch.setenv("NAJIMI_WINDOW", "8")
    assert Settings.load().window == 8

    settings = Settings.load(window=10)
    assert (settings.window, settings.pack) == (10, "shop")
    assert settings.gemini_api_key.get_secret_value() == "abc"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("windwo = 4", "no setting named 'windwo'"),
        ("window = ", "line 1"),
        ("pack = ' '", "pack: it is blank"),
        ("window = 'many'", "window"),
        ("timezone = 'Mars/Olympus'", "timezone"),
    ],
)
def test_a_mistake_is_named(tmp_path, content, cause):
    (tmp_path / "najimi.toml").write_text(content + "\n")
    with pytest.raises(InputError, match=cause):
        Settings.load()


def test_a_scratch_folder_keeps_off_the_shared_servers(monkeypatch):
    monkeypatch.setenv("NAJIMI_DATABASE_URL", "postgresql://najimi@db/najimi")
    monkeypatch.setenv("NAJIMI_CHROMA_URL", "http://chroma:8000")
    with scratch_folder() as folder:
        scratch = Settings.load(data_dir=folder)
    assert (scratch.database_url, scratch.chroma_url) == (None, None)
    assert Settings.load().chroma_url == "http://chroma:8000"


def test_a_folders_name_changes_no_setting(tmp_path, monkeypatch):
    monkeypatch.setenv("NAJIMI_DATABASE_URL", "postgresql://najimi@db/najimi")
    monkeypatch.setenv("NAJIMI_CHROMA_URL", "http://chroma:8000")
    assert Settings.load(data_dir=tmp_path / "najimi-scratch-1" / "data").chroma_url


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("NAJIMI_PACKS", "NAJIMI_PACKS names no setting. Did you mean NAJIMI_PACK[?]"),
        ("najimi_purge_on_reqest", "Did you mean NAJIMI_PURGE_ON_REQUEST"),
        ("NAJIMI_PACK_OPTIONS_ORDERS", "NAJIMI_PACK_OPTIONS_ORDERS names no setting"),
        ("NAJIMI_PORT", "NAJIMI_PORT names no setting"),
    ],
)
def test_an_unknown_variable_is_refused_by_name(tmp_path, monkeypatch, name, cause):
    (tmp_path / ".env").write_text(f"OTHER=1\n{name}=8000\n")
    with pytest.raises(InputError, match=cause):
        Settings.load()
    (tmp_path / ".env").unlink()
    monkeypatch.setenv(name, "8000")
    with pytest.raises(InputError, match=cause):
        Settings.load()


def test_a_packs_options_and_a_clusters_addresses_are_not_refused(monkeypatch):
    monkeypatch.setenv("NAJIMI_PACK_OPTIONS__ORDERS", "orders.sqlite")
    monkeypatch.setenv("NAJIMI_SERVICE_HOST", "najimi")
    monkeypatch.setenv("NAJIMI_PORT", "tcp://najimi:8000")
    monkeypatch.setenv("NAJIMI_DB_PORT_5432_TCP_PROTO", "tcp")
    assert Settings.load().pack_options == {"orders": "orders.sqlite"}


def test_the_sample_shop_serves_customers_only_when_it_is_named(open_assistant):
    with pytest.raises(InputError, match="sample shop"):
        create_app(open_assistant(allowed_origins="https://shop.example"))
    create_app(open_assistant(allowed_origins="https://shop.example", pack="course_shop"))
