import json
import subprocess
import sys

import pytest
from interface.comparison import breaks
from interface.surfaces import SURFACES
from releases import RELEASES

RECORDS = [path for release in RELEASES for path in sorted(release.glob("interface/*.json"))]

# In a process of its own, since Studio's graph keeps its store open for good.
STUDIO_RUN = """
import json
from najimi.graph.studio import graph

said = {"role": "user", "content": "Can I get a refund for order ORD-1001?"}
state = graph.invoke({"messages": [said]}, context={"customer_id": "u_001"})
del state["__interrupt__"]  # LangGraph's own key: the refund waits for a yes.
print(json.dumps({**state, "messages": [it.text for it in state["messages"]]}))
"""


def test_every_surface_has_a_record():
    assert {path.stem for path in RECORDS} == set(SURFACES)


@pytest.mark.parametrize("record", RECORDS, ids=lambda it: f"{it.parts[-3]}-{it.stem}")
def test_all_that_was_released_is_still_there(record, assistant):
    found = breaks(json.loads(record.read_bytes()), SURFACES[record.stem](assistant))
    assert not found, "\n".join(found)


def test_studios_state_is_plain_json_but_for_its_messages(gemini):
    state = json.loads(subprocess.check_output([sys.executable, "-c", STUDIO_RUN]))
    assert state["verdict"]["outcome"] == "discarded"
    assert (state["workflow"], state["handling"]["outcome"]) == ("refund", "eligible")
    assert state["task"]["details"] == {"order_id": "ORD-1001"}
    assert state["reply"] == state["messages"][-1]
    assert state["recalled"][0]["layer"] == "procedural"
