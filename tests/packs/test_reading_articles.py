"""Markdown as passages. Set NAJIMI_TEST_DATA to a folder with help-pages/ to read real ones too."""

import json
import os
import re
from pathlib import Path

import pytest

from najimi import InputError
from najimi.packs.knowledge import articles
from najimi.text.length import count_tokens

DATA = os.environ.get("NAJIMI_TEST_DATA")


@pytest.fixture
def read(tmp_path):
    def read(text, name="page.md"):
        (tmp_path / name).write_text(text, encoding="utf-8", newline="")
        return articles.read(tmp_path / name, tmp_path)

    return read


SECTIONS = {
    "## Monthly\n### Fee\nnone\n## Yearly\n### Fee\n¥3,000": [
        (("Monthly", "Fee"), "none"),
        (("Yearly", "Fee"), "¥3,000"),
    ],
    "# 料金\n## 月額\nなし\n## 月額\n長い文の\n続き": [
        (("月額",), "なし"),
        (("月額",), "長い文の続き"),
    ],
    "Guide\n=====\nSetup\n-----\n```sh\n# install\nmake\n```": [(("Setup",), "# install\nmake")],
    "1. Open\n   - left\n   - right\n1. Close": [((), "1. Open\n   - left\n   - right\n2. Close")],
    "<!-- Bob -->\n<kbd>F5</kbd>, <your name>, <title>.\n<h2>A</h2>\n\nx\n<h2>B</h2>y": [
        ((), "F5, <your name>, <title>."),
        (("A",), "x"),
        (("B",), "y"),
    ],
    "## Closed on Sundays\n## Hours {#hours}\n9 to 5": [
        (("Closed on Sundays",), "Closed on Sundays"),
        (("Hours",), "9 to 5"),
    ],
    "## A\n> ### Tip\n> Hurry.\n\nOr wait.\n## B\nx": [
        (("A", "Tip"), "Hurry."),
        (("A",), "Or wait."),
        (("B",), "x"),
    ],
}
TITLES = {
    "\ufeff---\r\ntitle: 'No'\r\nid: 7\r\n---\r\nText\r\n## Still need help?\r\nCall.": "No",
    "---\ntitle: Refunds: the rules\n---\nText": "Refunds: the rules",
    '+++\ntitle = "Refunds"\n+++\nText': "Refunds",
    "# Refunds\nText\n# Returns\nText": "page",
    "Text\n## Still need help?\nCall.": "page",
    "## Monthly\nText\n## Yearly\nText": "page",
}


def test_each_section_stands_alone_under_its_headings(read):
    for text, expected in SECTIONS.items():
        assert [(passage.headings, passage.text) for passage in read(text)] == expected


def test_the_title_is_never_a_subheading_and_front_matter_is_not_text(read):
    for text, title in TITLES.items():
        assert (read(text)[0].title, read(text)[0].text) == (title, "Text")


TEMPLATES = {
    '{% hint style="info" %}\n- One\n- Two\n{% endhint %}\nAfter': "- One\n- Two\nAfter",
    '{% tabs %}\n{% tab title="iOS" %}\nTap.\n{% endtab %}\n{% endtabs %}': "iOS: Tap.",
    '{% embed url="https://a.example/v" %}': "[https://a.example/v](https://a.example/v)",
    "{{< note >}}\n返品は{{% b %}}無料{{% /b %}}です。\n{{< /note >}}": "返品は無料です。",
    "A{% comment %}\n\nStaff.\n{% endcomment %} {% raw %}{% if x %}{% endraw %}": "A {% if x %}",
    "{% code %}\n```\n{% if x %}\n```\n{% endcode %}\n\n    {% endif %}": "{% if x %}\n{% endif %}",
    r"Type `{% if x %}`, \{% endif %} or {{name}}.": "Type {% if x %}, {% endif %} or {{name}}.",
}


def test_template_tags_go_and_their_content_stays(read):
    assert {text: read(text)[0].text for text in TEMPLATES} == TEMPLATES
    assert read("{% if x %}", "page.txt")[0].text == "{% if x %}"


def test_links_are_whole_and_safe(read):
    links = "[a](../form) [b][1] [c](javascript:alert(1)) <x@example.com>\n\n[1]: https://b.example"
    rest = "[b](https://b.example) c [x@example.com](mailto:x@example.com)"
    (passage,) = read(f"---\nurl: https://example.com/en/p\n---\n{links}")
    assert passage.text == f"[a](https://example.com/form) {rest}"
    (passage,) = read(f"---\nurl: javascript:alert(1)\n---\n{links}")
    assert (passage.url, passage.text) == (None, f"a {rest}")

    link = "[申請。フォーム](https://example.com/a?b=c)"
    passages = read(f"これは句点のない長い文で{link}" * 40)
    assert sum(passage.text.count(link) for passage in passages) == 40
    assert max(count_tokens(passage.text) for passage in passages) <= 256


def test_long_tables_and_lists_keep_what_explains_them(read):
    rows = "".join(f"| Zone {n} | {f'${n}' if n % 2 else ''} | {n} days |\n" for n in range(60))
    passages = read(f"By air:\n\n| To | Fee | Time |\n|-|-|-|\n{rows}")
    assert len(passages) > 1 and all(each.text.startswith("By air:\nTo: ") for each in passages)
    assert [line for each in passages for line in each.text.splitlines()[1:]] == [
        f"To: Zone {n}{f' | Fee: ${n}' if n % 2 else ''} | Time: {n} days" for n in range(60)
    ]
    passages = read("Never send:\n" + "- a thing that is not allowed\n" * 80)
    assert len(passages) > 1 and all(each.text.startswith("Never send:\n- ") for each in passages)


def test_what_cannot_be_read_says_why(read):
    for name, text, cause in [
        ("a.md", "---\ntitle: T\n---\n", "no text"),
        ("a.md", "x" * (5 * 2**20 + 1), "5 MB"),
        ("a.html", "<div>" * 5000 + "x", "nested too deeply"),
        ("a.html", "<table>" + "<tr><th colspan=99999 rowspan=99999>x" * 9, "100 columns"),
        ("a.docx", "text", "not a Word file"),
        ("a.xlsx", "text", "not an Excel workbook"),
        ("a.csv", 'question,answer\nWhy?,"Because\nHow?,So', "quotation marks"),
        ("a.csv", "question,answer\nWhy?,Yes, but not on Sundays", "row 2 has more cells"),
    ]:
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            read(text, name)


def test_pack_check_names_each_file_that_is_not_read(library, najimi):
    folder = library / "articles"
    for name in ("p.html", "old.doc", "a.png", ".pulled/a.md", "p_files/ad.html", "~$open.docx"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("text")
    found = json.loads(najimi("pack", "check", library, "--json").out)
    assert (found["articles"], found["not read"]) == (["hours.md", "p.html"], ["old.doc"])
    shown = najimi("pack", "check", library).out
    assert "not read: old.doc" in shown and "sound" not in shown

    (folder / "new.md").write_text("---\ndraft: true\n---\nSoon.")
    (folder / "faq.csv").write_text("q,a,Internal notes\nWhy?,Because.,Waive it")
    assert articles.read(folder / "new.md", folder) == []
    shown = najimi("pack", "check", library).out
    assert "new.md: a draft" in shown and "faq.csv: column Internal notes" in shown

    (folder / "a.pdf").write_text("broken")
    (folder / "b.md").write_text("")
    ran = najimi("pack", "check", library)
    assert ran.code and all(name in ran.err for name in ("a.pdf", "b.md", "old.doc"))


def letters(text):
    """Without markup and links' addresses, so that a source and its passages can be compared."""
    text = re.sub(r'<img[^>]* alt="([^"]*)"[^>]*>', r"\1", text)
    text = re.sub(r"\]\((?:[^()]|\([^()]*\))*\)|</?[a-z][^>@:]*(?:=[^>]*)?>|\{[.#].*?\}", "", text)
    return re.sub(r"&\w+;|[^a-z]", "", text.lower())


@pytest.mark.skipif(not DATA, reason="set NAJIMI_TEST_DATA to the folder of the public sets")
def test_real_pages_have_their_titles_and_unmixed_sections():
    folder = Path(DATA) / "help-pages"
    paths = articles.files_in(folder)
    assert len(paths) == 112
    for path in paths:
        _, front, body = path.read_text(encoding="utf-8-sig").split("---", 2)
        title = re.search("^title: (.*)", front, re.MULTILINE)[1].strip()
        title = title[1:-1] if title[0] in "\"'" else title
        # The sections, found without the reader's libraries.
        _, *rest = parts = re.split(r"(?m)^[ >]*(#+) (.*)", re.sub("(?s)<!--.*?-->", "", body))
        sections, above = {(): letters(parts[0])}, {}
        for marks, heading, text in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            above = {n: h for n, h in above.items() if n < len(marks)} | {
                len(marks): letters(heading)
            }
            key = tuple(above.values())
            sections[key] = sections.get(key, "") + letters(heading + text)
        for passage in articles.read(path, folder):
            assert passage.title == title
            key = tuple(map(letters, passage.headings))
            while key not in sections:  # A line in bold is a heading too.
                key = key[:-1]
            for line in passage.text.splitlines():
                cells = [cell.split(": ", 1)[-1] for cell in line.split(" | ")]
                assert all(letters(cell) in sections[key] for cell in cells), (path, line)
