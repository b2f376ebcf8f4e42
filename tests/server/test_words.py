import inspect
import re
from typing import get_args

from najimi.desk.memory_list import FactState
from najimi.nodes.reply import silence
from najimi.nodes.small_model import kinds
from najimi.nodes.understanding import checks
from najimi.packs import engine
from najimi.server.app import WEB
from najimi.stores import case_records, records
from najimi.stores.desk.audit import Deed
from najimi.stores.layers import lessons
from najimi.stores.queues import actions

TERMS = (
    *(Deed, FactState, actions.Status, lessons.Status),
    *(records.Layer, records.OperationKind, records.Outcome),
    *(case_records.EntryKind, case_records.MarkKind, case_records.Result),
)


def test_all_that_the_console_says_has_its_japanese():
    scripts = {it.name: it.read_text("utf-8") for it in (WEB / "console").rglob("*.js")}
    translated = set(re.findall(r'^  "(.+)": "', scripts.pop("japanese.js"), re.MULTILINE))
    said = set(re.findall(r'\bt\("([^"]+)"', "".join(scripts.values())))
    tables = "".join(re.findall(r"(?:PLAINLY|MEANINGS) = (.*?);", scripts["words.js"], re.DOTALL))
    plainly = dict(pairs := re.findall(r'(\w+): "([^"]+)"', tables))
    terms = {plainly.get(it, it.replace("_", " ")) for kind in TERMS for it in get_args(kind)}
    said |= {words for _, words in pairs}
    said |= {*kinds.KEPT.values(), *kinds.DISCARDED.values(), engine.TOOL_FAILED.replace("_", " ")}
    said |= {silence.NOT_KEPT["en"], silence.GONE_PRIVATE["en"]}
    assert len(said) > 100
    assert (said | terms) - translated == set()


def test_so_has_each_reason_for_refusing_a_reading():
    sentences = (WEB / "console" / "sentences.js").read_text("utf-8")
    reasons = re.findall(r'_RefusedError\("(.+)"\)', inspect.getsource(checks))
    assert reasons and [it for it in reasons if f'"{{text}}: {it}":' not in sentences] == []
