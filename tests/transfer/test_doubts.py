"""A row that may be private, unsent or somebody else's is never imported without a word."""

import openpyxl
import pytest

from najimi import InputError


def table(heading, *cells):
    rows = ("u,customer,Hi", "u,agent,Rude man", "u,agent,Hello")
    return "\n".join([f"user,role,text,{heading}", *map(",".join, zip(rows, cells, strict=True))])


def texts(memory, user="u"):
    return [it.text for it in memory.transcript(user)]


@pytest.mark.parametrize("mark", ["x", "Ｘ", "●", "◯", "✔️", "★", "レ", "1.0"])
def test_any_mark_in_a_private_column_makes_a_note(memory, load, mark):
    for heading in ("Internal Note", "社内メモ"):
        assert load(table(heading, "", mark, ""), dry_run=True).notes == 1


def test_an_x_never_makes_a_row_public(load):
    assert "does not say" in load(table("公開", "○", "x", "○")).problems[0]


@pytest.mark.parametrize(
    ("heading", "cells", "field", "notes"),
    [
        ("Customer Facing", ("TRUE", "FALSE", "TRUE"), "public", 1),
        ("External", ("", "No", "Yes"), "public", 1),
        ("Backstage", ("N/A", "yes", "no"), "ignore", 0),
        ("裏", ("", "●", ""), "private", 1),
        ("Sent to customer", ("FALSE",) * 3, "ignore", 0),
        ("Type", ("Question", "Call note", "Reply"), "type", 1),
        ("Status", ("sent", "draft", "sent"), "type", 0),
        ("Status", ("sent", "failed", "sent"), "type", 0),
        ("状態", ("", "削除済み", ""), "type", 0),
    ],
)
def test_a_column_that_may_hide_a_reply_is_a_doubt(memory, load, heading, cells, field, notes):
    with pytest.raises(InputError, match=f'--map "{heading}={field}"'):
        load(table(heading, *cells))
    assert memory.customers() == []
    assert load(table(heading, *cells), columns={heading: field}).notes == notes
    assert ("Rude man" in texts(memory)) == (field == "ignore")


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Resolved", ("TRUE",) * 3),
        ("Newsletter", ("yes", "", "")),
        ("既読", ("1", "0", "1")),
        ("Mood", ("1", "0", "5")),
        ("Payment", ("failed",) * 3),
        ("Draft", ("", "Dear sir", "")),
        ("Type", ("Privacy request",) * 3),
        ("Type", ("Internal server error",) * 3),
        ("Type", ("Credit note", "", "")),
        ("種別", ("内部エラー",) * 3),
        ("種別", ("メモリ不足",) * 3),
    ],
)
def test_a_column_about_something_else_changes_nothing(load, heading, cells):
    assert load(table(heading, *cells)).messages == 3


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("Deleted At", "2026-01-01 10:05"),
        ("削除日時", "2026/1/1"),
        ("Draft", "x"),
        ("Type", "Draft"),
    ],
)
def test_a_deleted_row_is_skipped_and_the_command_says_so(
    najimi, tmp_path, data_dir, heading, cell
):
    (tmp_path / "in.csv").write_text(table(heading, "NULL", cell, ""), encoding="utf-8")
    out = najimi("import", tmp_path / "in.csv", "--dry-run").out
    assert "New messages 2" in out
    assert "1 deleted or never sent" in out


def test_a_merged_cell_counts_in_each_of_its_rows(memory, tmp_path):
    book = openpyxl.Workbook()
    rows = [[], ["user", "role", "text", "Private"], ["u", "agent", "Rude", True]]
    for row in [*rows, [None, "agent", "man"], [None, "agent", "Hello"], []]:
        book.active.append(row)
    book.active["E6"] = "a tag"
    for cells in ("A3:A6", "D3:D4", "B5:B6", "C5:C6"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "in.xlsx")
    report = memory.import_file(tmp_path / "in.xlsx", judge=False)
    assert (texts(memory), report.notes, report.problems) == (["Hello"], 2, [])


@pytest.mark.parametrize("title", ["Internal notes", "社内用", "Staff", "下書き"])
def test_a_sheet_that_may_be_for_staff_is_a_doubt(memory, tmp_path, title):
    book, path = openpyxl.Workbook(), tmp_path / "in.xlsx"
    for sheet, text in ((book.active, "Hello"), (book.create_sheet(title), "Rude man")):
        sheet.append(["user", "role", "text"])
        sheet.append(["u", "agent", text])
    book.save(path)
    with pytest.raises(InputError, match=f"sheet {title}=private"):
        memory.import_file(path, judge=False)
    for field, counts in {"private": (1, 1), "public": (2, 0), "ignore": (1, 0)}.items():
        report = memory.import_file(path, dry_run=True, columns={f"sheet {title}": field})
        assert (report.messages, report.notes) == counts


@pytest.mark.parametrize(
    ("name", "contact"), [("Requester", "Requester email"), ("顧客", "メールアドレス")]
)
def test_one_name_with_two_addresses_is_a_doubt(load, name, contact):
    rows = "\nJo,a@x.example,user,Hi\nJo,b@x.example,user,Hello"
    content = f"{name},{contact},role,text{rows}"
    with pytest.raises(InputError, match=f"{contact}=user"):
        load(content)
    assert len(load(content, columns={contact: "user"}).customers) == 2
    assert load(content, columns={name: "user"}).customers == ["Jo"]
    assert load(f"Customer ID,{contact},role,text{rows}").customers == ["Jo"]


def test_an_authors_id_is_a_doubt_and_each_thread_finds_its_customer(memory, load):
    rows = ["1,77,agent,Hello", "1,501,user,Hi", "2,502,user,Yo", "2,77,agent,Bye", "3,77,agent,Hm"]
    content = "\n".join(["Ticket ID,User ID,role,text", *rows])
    with pytest.raises(InputError, match="User ID=author_id"):
        load(content)
    report = load(content, columns={"User ID": "author_id"})
    assert (texts(memory, "501"), texts(memory, "502")) == (["Hello", "Hi"], ["Yo", "Bye"])
    assert (report.customers, report.bad) == (["501", "502"], 1)


def test_customers_may_each_have_a_thread_of_one_name(load):
    rows = [f"{user},t,{role},Hi" for user in "uv" for role in ("user", "agent")]
    assert load("\n".join(["user,thread,role,text", *rows])).messages == 4


def test_an_id_saved_as_a_float_is_its_whole_number(load):
    report = load("user,role,text\n1001.0,user,a\n1001,user,b\n12345678901234568.0,user,c")
    assert report.customers == ["1001"]
    assert "rounded" in report.problems[0]
