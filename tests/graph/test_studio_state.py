import json
import subprocess
import sys

# In a process of its own, since Studio's graph keeps its store open for good.
STUDIO_RUN = """
import json
from najimi.graph.studio import graph

said = {"role": "user", "content": "Can I get a refund for order ORD-1001?"}
state = graph.invoke({"messages": [said]}, context={"customer_id": "u_001"})
del state["__interrupt__"]  # LangGraph's own key: the refund waits for a yes.
print(json.dumps({**state, "messages": [it.text for it in state["messages"]]}))
"""


def test_studios_state_is_plain_json_but_for_its_messages(gemini):
    state = json.loads(subprocess.check_output([sys.executable, "-c", STUDIO_RUN]))
    assert state["verdict"]["outcome"] == "discarded"
    assert (state["workflow"], state["handling"]["outcome"]) == ("refund", "eligible")
    assert state["task"]["details"] == {"order_id": "ORD-1001"}
    assert state["reply"] == state["messages"][-1]
    assert state["recalled"][0]["layer"] == "procedural"
