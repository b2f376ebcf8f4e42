import re
from pathlib import Path

import pytest

from najimi.settings import Settings

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_every_setting_is_documented():
    page = (ROOT / "docs" / "settings.md").read_text(encoding="utf-8")
    assert [name for name in Settings.model_fields if f"`{name}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings
            ]


@pytest.mark.parametrize("name", ["memory.md", "takeover.md"])
def test_a_pages_example_runs(gemini, name):
    page = (ROOT / "docs" / name).read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], {})


def test_the_pack_pages_test_runs():
    page = (ROOT / "docs" / "packs.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(from najimi.testing.*?)```", page, re.DOTALL)[1], {})


def test_the_files_of_the_traced_turn_exist():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    named = re.findall(r"`(\w+/[\w/*]+\.py)`", page.replace("nodes/NAME.py", ""))
    assert len(named) > 12
    assert [name for name in named if not any(ROOT.glob(name))] == []
