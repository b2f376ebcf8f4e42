"""The real `langgraph dev` server, without --allow-blocking, on the real Gemini client."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import pytest
from fakes import insert, proposal
from langgraph_sdk import get_sync_client

BIN = Path(sys.executable).parent
CONFIG = Path(__file__).parents[2] / "langgraph.json"


@pytest.fixture
def environment(gemini):
    gemini.generated.default = proposal(insert("My name is Mika", "name", "Mika"))
    return {
        **os.environ,
        "LANGGRAPH_NO_VERSION_CHECK": "true",
        "LANGGRAPH_CLI_NO_ANALYTICS": "1",
        "LANGSMITH_TRACING": "false",
    }


@pytest.fixture
def studio(tmp_path, environment, eventually):
    shutil.copy(CONFIG, tmp_path)
    (tmp_path / "pyproject.toml").touch()

    @contextmanager
    def running():
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command = [BIN / "langgraph", "dev", "--no-browser", "--no-reload", "--port", str(port)]
        server = subprocess.Popen(command, env=environment, start_new_session=True)

        def is_up():
            assert server.poll() is None, "langgraph dev stopped"
            with suppress(httpx.TransportError):
                return httpx.get(f"http://127.0.0.1:{port}/ok").is_success

        try:
            eventually(is_up, seconds=180)
            yield get_sync_client(url=f"http://127.0.0.1:{port}", api_key=None)
        finally:
            os.killpg(server.pid, signal.SIGKILL)
            server.wait()

    return running


def say(client, text, customer="u_001", thread=None, **context):
    thread = thread or client.threads.create()["thread_id"]
    context = {"customer_id": customer, **context} if customer else None
    message = {"messages": [{"role": "user", "content": text}]}
    client.runs.wait(thread, "najimi", input=message, context=context)
    return thread, client.threads.get_state(thread)["values"]


def test_a10_and_a13_studio_remembers_across_a_kill_and_shares_its_store(
    studio, environment, gemini, library
):
    def najimi(*arguments):
        command = [BIN / "najimi", "memory", *arguments, "--user", "u_001", "--json"]
        return json.loads(subprocess.check_output(command, env=environment))

    with studio() as client:
        (assistant,) = client.assistants.search()
        schemas = client.assistants.get_schemas(assistant["assistant_id"])
        fields = schemas["context_schema"]["properties"]
        assert set(fields) == {"customer_id", "model", "pack"}
        assert all(field["description"] for field in fields.values())
        assert list(schemas["input_schema"]["properties"]) == ["messages"]

        with pytest.raises(Exception, match="Fill in `customer_id`"):
            say(client, "Hello", customer=None)

        thread, state = say(client, "My name is Mika.")
        assert state["messages"][-1]["content"].startswith("Hello there.")
        assert state["verdict"]["outcome"] == "stored"
        assert state["verdict"]["changes"][0]["quote"] == "My name is Mika"

        with pytest.raises(Exception, match="another customer"):
            say(client, "A stranger's words", customer="u_002", thread=thread)
        _, state = say(client, "Can I get a refund for order ORD-1001?", thread=thread)
        assert state["workflow"] == "refund"
        assert "stranger" not in json.dumps(state)

        najimi("add", "Kobe", "--slot", "address")
        assert "Mika" in json.dumps(najimi("list"))
        assert "Kobe" in json.dumps(say(client, "Where do I live?")[1]["recalled"])

    with studio() as client:
        _, state = say(client, "Who am I?")
        assert "Mika" in [hit.get("value") for hit in state["recalled"]]

        gemini.generated.default = lambda asked: (
            {"answer": "yes"}
            if "Shall I" in asked.text and "new_message" not in asked.text
            else proposal()
        )
        thread, _ = say(client, "Please waive my late fee on LN-200.", pack=str(library))
        for needs, answer in (("customer", "Yes"), ("operator", True)):
            (task,) = client.threads.get_state(thread)["tasks"]
            assert task["interrupts"][0]["value"]["needs"] == needs
            context = {"customer_id": "u_001", "pack": str(library)}
            state = client.runs.wait(thread, "najimi", command={"resume": answer}, context=context)
        assert (state["reply"], state["action"]["status"]) == (
            "The fee on LN-200 is waived.",
            "done",
        )
