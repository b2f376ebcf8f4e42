"""A CRM's table keeps its attributes current."""

import openpyxl
import pytest

from najimi import InputError
from najimi.stores.vectors.chroma import Chroma

TABLE = "Customer ID,Name,Plan,Contract No\nu,Mika,Gold,007\nv,佐藤,Basic,\n"


def profile(memory, user="u"):
    return {slot: held.value for slot, held in memory.profile(user).items()}


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace(",", ";"),
        TABLE.replace(",", " , "),
        f"Customer,Acme Ltd\n\n{TABLE},,,\n",
        TABLE.replace("Customer ID,Name", "顧客番号,顧客名"),
        TABLE.replace("Name", "Customer"),
        TABLE.replace("Basic,", "Basic,NULL"),
        f"{TABLE}Total,,,7",
    ],
    ids=range(8),
)
def test_each_cell_is_a_fact(memory, load, content):
    report = load(content)
    assert (report.facts, report.problems, report.columns["Plan"]) == (5, [], "slot:plan")
    assert profile(memory) == {"name": "Mika", "plan": "Gold", "contract_no": "007"}
    assert profile(memory, "v") == {"name": "佐藤", "plan": "Basic"}


def test_a_workbook_and_json_give_the_same(memory, load, tmp_path):
    book = openpyxl.Workbook()
    for row in (["Members"], ["Customer ID", "Plan", "Seats"], ["u", "Gold", 12]):
        book.active.append(row)
    book.save(tmp_path / "in.xlsx")
    memory.import_file(tmp_path / "in.xlsx")
    assert profile(memory) == {"plan": "Gold", "seats": "12"}
    assert load([{"customer_id": "u", "plan": "Gold", "seats": 12}], "in.json").unchanged == 2


@pytest.mark.conformance
@pytest.mark.parametrize("slot", ["plan", "devices"])
def test_a_value_changes_and_changes_back_and_a_repeat_changes_nothing(memory, load, slot):
    for value in ("A1", "B2", "A1", "", "A1"):
        content = f"user,{slot},name\nu,{value},Mika"
        load(content)
        before = memory.export("u")["facts"]
        assert profile(memory).get(slot, "") == value
        assert (load(content).facts, memory.export("u")["facts"]) == (0, before)
    assert [fact.value for fact in memory.history("u", slot)] == ["A1", "B2", "A1", "A1"]


def test_a_stale_or_empty_cell_does_not_undo_what_was_said_since(memory, load):
    load("user,address\nu,Sendai")
    memory.ingest("u", [{"role": "user", "content": "My address is Kobe."}])
    for cell, current in (("Sendai", "Kobe"), ("", "Kobe"), ("Nara", "Nara")):
        load(f"user,address\nu,{cell}")
        assert profile(memory) == {"address": current}


@pytest.mark.parametrize(
    "later", ["user,name\nu,Mika", "user,name,plan\nu,Mika", "user,plan\nu,#REF!"], ids=range(3)
)
def test_a_missing_or_broken_cell_ends_nothing(memory, load, later):
    load("user,plan\nu,Gold")
    assert (load(later).ended, profile(memory)["plan"]) == (0, "Gold")


def test_a_dated_row_is_not_undone_by_an_older_file(memory, load):
    for plan, day in (("Basic", "2026-01-05"), ("Gold", "2026-03-05"), ("Basic", "2026-01-05")):
        load(f"user,plan,Last Modified Date\nu,{plan},{day}")
    history = [(fact.value, fact.valid_from.month) for fact in memory.history("u", "plan")]
    assert history == [("Basic", 1), ("Gold", 3)]


def test_other_numbers_and_names_keep_slots_of_their_own(memory, load):
    load("顧客ID,Account Number,姓,名,Customer Email\nu,A-1,佐藤,花,a@b.example")
    expected = {"account_number": "A-1", "姓": "佐藤", "名": "花", "email": "a@b.example"}
    assert profile(memory) == expected


def test_a_merged_visitors_row_does_not_fight_the_accounts(memory, load):
    load(TABLE)
    memory.merge("v", "u")
    load(TABLE)
    report = load(TABLE)
    assert (report.facts, profile(memory)["plan"]) == (0, "Gold")
    assert "merged into 'u'" in report.problems[0]


def test_remarks_stay_out_unless_they_are_mapped(memory, load):
    content = "user,Tier,Notes,備考,Internal note\nu,Gold,Rude,要注意,Slow payer"
    assert load(content, columns={"Tier": "slot:plan"}).unused == ["Notes", "備考", "Internal note"]
    assert profile(memory) == {"plan": "Gold"}
    load(content, columns={"Tier": "ignore", "備考": "slot:care"})
    assert profile(memory) == {"plan": "Gold", "care": "要注意"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("user,Said\nu,Hi\nu,Bye", "line 2 and line 3.*COLUMN=content"),
        ("user,Phone,Telephone\nu,1,2", "would fill one slot"),
        ("user,Plan,Plan\nu,1,2", "Two columns are named"),
        ("user,Role,Plan\nu,Buyer,Gold", "Role=slot:Role"),
        ("ID,Name,Stage\n1,Mika,Customer\n2,Bo,Lost", "COLUMN=user"),
        ("u,user,Hi\nu,agent,Hello", "COLUMN=content"),
    ],
    ids=range(6),
)
def test_an_ambiguous_table_names_the_cause_and_changes_nothing(memory, load, content, cause):
    with pytest.raises(InputError, match=cause):
        load(content)
    assert memory.customers() == []


def test_a_purged_value_and_an_erased_customer_stay_out(memory, load):
    load(TABLE)
    memory.purge("u", memory.profile("u")["plan"].facts[0].id)
    memory.erase("v")
    assert load(TABLE).forgotten == 3
    assert (memory.customers(), "plan" in profile(memory)) == (["u"], False)


def test_the_command_says_what_a_later_table_would_change(najimi, tmp_path, data_dir):
    (path := tmp_path / "in.csv").write_text(TABLE, encoding="utf-8")
    najimi("import", path)
    path.write_text(TABLE.replace("Gold,007", "Pro,"), encoding="utf-8")
    for _ in range(2):
        out = najimi("import", path, "--dry-run").out
        assert "facts 1," in out
        assert "unchanged 3, ended 1" in out


def test_many_customers_reach_the_index_in_one_write(memory, load, monkeypatch):
    sizes, put = [], Chroma.put
    monkeypatch.setattr(Chroma, "put", lambda self, new: (sizes.append(len(new)), put(self, new)))
    load("user,plan\n" + "".join(f"u{number},Plan {number}\n" for number in range(20)))
    assert max(sizes) == sum(sizes) == 20


def test_a_column_of_secrets_gives_no_facts(memory, load):
    report = load("user,plan,password,card\nu,Gold,hunter2!x,4111 1111 1111 1111")
    assert (report.facts, profile(memory)) == (1, {"plan": "Gold"})
