import pytest

from najimi import InputError
from najimi.settings import Settings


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
