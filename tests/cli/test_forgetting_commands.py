import json

import pytest


@pytest.fixture
def ask(najimi):
    def run(*arguments):
        code, out, err = najimi("memory", *arguments, "--user", "u", "--json")
        assert code == 0, err
        return json.loads(out)

    return run


def test_an_operator_corrects_pins_invalidates_and_undoes(najimi, ask):
    ask("add", "Sendai", "--slot", "address", "--at", "2026-01-01")
    wrong = ask("add", "Kobbe", "--slot", "address", "--at", "2026-02-01")
    right = ask("correct", wrong["id"], "Kobe")
    assert ask("pin", right["id"])["pinned"]
    assert [it["value"] for it in ask("history", "address")] == ["Sendai", "Kobe"]
    assert ask("profile", "--known-at", "2026-01-15") == {}
    why = najimi("memory", "why", right["id"]).out
    assert "Sendai" in why.partition("Replaced")[2]
    assert ask("invalidate", right["id"])["valid_to"]
    assert [it["value"] for it in ask("undo", right["id"])] == ["Kobe"]
    assert ask("decay")["facts"] == ask("expire")["messages"] == 0


def test_a_purge_is_previewed_and_needs_a_yes(najimi, ask):
    ask("add", "keeps bees")
    assert ask("purge", "--topic", "bees", "--preview")["preview"][0]["text"] == "keeps bees"
    assert najimi("memory", "erase", "--user", "u").code == 2
    assert len(ask("list")) == 1
    assert "profile 1" in najimi("memory", "erase", "--user", "u", "--yes").out
    assert ask("list") == []


def test_a_purge_with_a_plan_takes_only_what_was_previewed(najimi, ask):
    ask("add", "keeps bees")
    plan = json.dumps(ask("erase", "--preview")["plan"])
    ask("add", "plays chess")
    for given, why in ((plan, "facts, from 1 to 2"), ("7", "--plan takes")):
        assert why in najimi("memory", "erase", "--user", "u", "--plan", given).err
    assert ask("erase", "--plan", json.dumps(ask("erase", "--preview")["plan"]))["done"]


def test_export_import_backup_and_restore(najimi, ask, tmp_path):
    fact = ask("add", "keeps bees")
    assert najimi("export", "--all", "-o", "all.jsonl").code == 0
    assert najimi("backup", "all.zip").code == 0
    for way_back in (("import", "all.jsonl"), ("restore", "all.zip")):
        elsewhere = ("--data-dir", way_back[0])
        assert najimi(*way_back, *elsewhere).code == 0
        assert [it["id"] for it in ask("list", *elsewhere)] == [fact["id"]]
    assert "core: 1 facts" in najimi("consolidate", "--dry-run").out


def test_a_bad_row_exits_1_with_its_line(najimi, tmp_path):
    (tmp_path / "in.csv").write_text("role,content\nuser,Hello\nwizard,Hi")
    code, out, err = najimi("import", "in.csv", "--user", "u", "--verbatim")
    assert (code, "New messages 1" in out, "in.csv: line 3" in err) == (1, True, True)
