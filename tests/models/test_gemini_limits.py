"""The whole assistant against the loopback server, with Gemini's documented rules enforced."""

import time
from types import SimpleNamespace

import gemini_server as script
import numpy as np
import pytest
from fakes import WordEmbeddings
from langchain_core.messages import AIMessage, ToolMessage
from pydantic import BaseModel

from najimi import Assistant
from najimi.errors import ModelError
from najimi.models import deadline
from najimi.models.chat import Chat
from najimi.models.embedder import Embedder
from najimi.models.profiles import OLLAMA_CONTEXT
from najimi.models.providers import build_chat
from najimi.nodes.judge.proposal import Proposal
from najimi.settings import Settings
from najimi.stores.layers.attachments import Attachment
from najimi.stores.vectors import embedder_signature
from najimi.stores.vectors.embedder_signature import RELATED, Signature

HELLO = [("user", "Hello")]


@pytest.fixture
def clock(gemini, monkeypatch):
    """Turns the free tier's limits on, with a clock that a wait moves and that takes no time."""
    waited = []
    gemini.free_tier_clock = now = lambda: time.monotonic() + sum(waited)
    fast = SimpleNamespace(monotonic=now, sleep=waited.append)
    monkeypatch.setattr(deadline, "time", fast)

    async def sleep(seconds):
        waited.append(seconds)

    monkeypatch.setattr(deadline, "sleep", sleep)
    monkeypatch.setattr("najimi.packs.router.time", fast)
    return fast


def embedded(gemini):
    return [text for request in gemini.embedded.requests for text in request.texts]


def test_a_free_key_routes_from_the_first_turn_and_embeds_the_pack_once(gemini, clock):
    def start(request):
        said = request.data["message"]
        asked = {"do": "start", "quote": said, "workflow": "refund", "detail": "", "value": ""}
        return {"commands": [asked] * ("refund" in request.data["workflows"])}

    gemini.understood.default = start
    with Assistant.open() as assistant:
        for number in range(9):
            turn = assistant.send("u_001", "I would like a refund, please", str(number))
            assert (turn.workflow, turn.verdict().outcome) == ("refund", "discarded")
            clock.sleep(45)
    gemini.embedded.requests.clear()
    with Assistant.open() as assistant:
        assert assistant.send("u_001", "I would like a refund, please", "new").workflow == "refund"
    assert len(embedded(gemini)) < 40


def test_the_demo_fits_a_free_days_quota(gemini, clock, najimi, monkeypatch, caplog):
    def in_this_process(command):
        return SimpleNamespace(returncode=najimi(*command[4:]).code)

    monkeypatch.setattr("najimi.cli.run.subprocess", SimpleNamespace(run=in_this_process))
    # The scripted model does not meet the scripts' expectations, which is the exit code 1.
    assert najimi("demo").code == 1
    assert "Waiting" in caplog.text
    for fallback in (
        "quota for today",
        "judge failed",
        "router alone",
        "fell back",
        "keyword alone",
    ):
        assert fallback not in caplog.text
    assert len(gemini.used["Generate"]) > 80


def test_the_routers_examples_are_embedded_as_queries_are(gemini):
    with Assistant.open() as assistant:
        assistant.send("u", "Hello")
    about_refunds = [it for it in embedded(gemini) if "money back" in it.lower()]
    assert any(it.startswith("task: search result | query: ") for it in about_refunds)


@pytest.mark.parametrize("reason", ["OTHER", "MALFORMED_FUNCTION_CALL", "BLOCKLIST", "SPII"])
def test_an_answer_that_stopped_for_another_reason_is_no_success(gemini, reason):
    gemini.streamed.add(script.reply("So far", finish=reason))
    with pytest.raises(ModelError, match=r"stopped|blocked"):
        list(Chat(None, gemini.settings()).stream(HELLO))


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (script.Failure(402, "FAILED_PRECONDITION", "No credit."), "billing"),
        (script.Failure(400, "FAILED_PRECONDITION", "User location is not supported."), "region"),
        (script.over_quota("Generate", "Day", 1), "today"),
    ],
)
def test_money_and_place_are_named(gemini, failure, cause):
    gemini.generated.add(failure)
    with pytest.raises(ModelError, match=cause):
        Chat(None, gemini.settings()).ask(HELLO, Proposal)


def test_the_judge_must_fill_in_every_field_and_its_nul_is_dropped(gemini):
    gemini.generated.add({"reason": "a\0b \\u0000", "operations": []})
    assert Chat(None, gemini.settings()).ask(HELLO, Proposal).reason == "ab \\u0000"
    operation = gemini.generated.requests[0].schema["$defs"]["Operation"]
    assert {"slot", "value"} <= {*operation["required"]}


def test_a_tools_result_goes_back_under_its_calls_id(gemini):
    class Look(BaseModel):
        """Look something up."""

        what: str

    call = AIMessage("", tool_calls=[{"id": "c1", "name": "Look", "args": {"what": "x"}}])
    messages = [*HELLO, call, ToolMessage("found", tool_call_id="c1", name="Look")]
    assert "".join(Chat(None, gemini.settings()).stream(messages, [Look])) == "Hello there."
    assert gemini.requests[0].body["contents"][-1]["parts"][0]["functionResponse"]["id"] == "c1"


def test_a_wav_file_goes_by_the_name_that_gemini_knows(gemini):
    gemini.generated.default = gemini.streamed.default = "A hum."
    with Assistant.open() as assistant:
        assistant.send("u", "", attachments=[Attachment(b"RIFF", "audio/x-wav")])
        assert any("A hum." in it.text for it in assistant.memory.transcript("u") if it.attachment)


def test_ollama_is_given_room_for_the_whole_prompt():
    assert build_chat("ollama:any", Settings.load()).num_ctx == OLLAMA_CONTEXT


def test_embedders_with_other_ranges_come_out_on_one_scale(monkeypatch):
    class Crowded(WordEmbeddings):
        def embed_query(self, text):
            vector = np.array(super().embed_query(text))
            return [*(vector / np.linalg.norm(vector)), self.size / 128 - 2]

    words = ["ant bee", "cat dog", "elk fox", "gnu hen", "owl pig", "ram yak"]
    monkeypatch.setattr(embedder_signature, "_PROBES", {it: it.split()[0] for it in words})
    for size in (256, 512):
        embedder = Embedder(Crowded(size), Settings.load())
        cosines = embedder.documents(["red hat", "blue sky", "red"]) @ embedder.query("red")
        scaled = Signature.of(embedder).scaled(cosines)
        assert scaled == pytest.approx([RELATED, 0, 1], abs=0.12)
