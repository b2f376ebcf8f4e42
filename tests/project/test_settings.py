import pytest

from najimi import InputError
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
