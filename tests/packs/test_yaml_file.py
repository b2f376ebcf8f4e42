import pytest

from najimi.errors import InputError
from najimi.packs.yaml_file import MAX_BYTES, FileModel, load_model


class Turn(FileModel):
    say: str
    times: int = 1
    loud: bool = False


class Script(FileModel):
    user: str
    turns: list[Turn] | None = None


def load(tmp_path, content):
    path = tmp_path / "s.yaml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_model(path, Script)


@pytest.mark.parametrize("typed", ["no", "007", "1.10", "null", "2026-05-01", "12:30", "はい"])
def test_scalars_stay_as_typed(tmp_path, typed):
    assert load(tmp_path, f"user: {typed}").user == typed


def test_fields_convert_and_windows_files_are_read(tmp_path):
    script = load(tmp_path, "\ufeffuser: a\r\nturns:\r\n  - {say: hi, times: 3, loud: yes}\r\n")
    assert script.turns == [Turn(say="hi", times=3, loud=True)]


ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 30)
)
MISTAKES = [
    ("user: a\nturns:\n  - say: x\n  - sya: y\n", r":4: unknown key 'sya'. Did you mean 'say'\?"),
    ("user: a\nzzz: 1\n", ":2: unknown key 'zzz'. Choose from: turns, user."),
    ("user: a\nturns:\n  - times: 2\n", ":3: the key 'say' is missing"),
    ("user: a\nuser: b\n", ":2: the key 'user' appears twice"),
    ("user: a\nturns:\n  - say: x\n    times: many\n", ":4: times: .*integer"),
    ("user: a\nturns: hello\n", ":2: turns: expected a list"),
    ("\nuser:\n", ":2: user: the value is missing"),
    ("user: [a]\n", ":1: user: expected text"),
    ("- a\n", ":1: expected keys with values"),
    ("user: a\nturns: b: c\n", ":2: not valid YAML"),
    ("user: a\n---\nuser: b\n", ":2: not valid YAML: expected a single document"),
    ("user: 田中田中田中\nturns: \x00\n\n\n", ":2: a control character"),
    ("# nothing\n", ":1: the file is empty"),
    ("[a]: b\n", ":1: a key must be plain text"),
    ("\nuser: 田中\n".encode("shift_jis"), ":2: the file is not UTF-8"),
    ("user: " + "[" * 100, ":1: nested more than"),
    ("user: " + "[" * 500_000, ":1: .*nest"),
    ("user: &loop [*loop]\n", ":1: aliases nest more than"),
    (ALIAS_BOMB, r":\d+: more than 200,000 values"),
    ("#" * (MAX_BYTES + 1), ": the file is larger than"),
]


@pytest.mark.parametrize(("content", "cause"), MISTAKES, ids=[cause for _, cause in MISTAKES])
def test_a_mistake_names_its_line_and_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=rf"s\.yaml{cause}"):
        load(tmp_path, content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.yaml: cannot read the file: No such file"):
        load_model(tmp_path / "gone.yaml", Script)
