"""The real langchain-openai clients against a loopback server."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_openai import ChatOpenAI, OpenAIEmbeddings
from openai_server import OpenAIServer

from najimi.errors import ModelError
from najimi.models import deadline, openai
from najimi.models.chat import Chat
from najimi.models.embedder import Embedder
from najimi.models.thinking import ThinkingFilter
from najimi.nodes.judge.consent import Consent
from najimi.nodes.judge.conversation import Parts
from najimi.nodes.judge.proposal import Proposal
from najimi.settings import Settings

HELLO = [("user", "Hello")]
NOTHING = '{"reason": "Small talk.", "operations": [], "case_notes": []}'


@pytest.fixture(autouse=True)
def server(monkeypatch):
    monkeypatch.setattr(deadline, "FIRST_BACKOFF", 0.001)
    with OpenAIServer() as running:
        for name in ("OPENAI_BASE_URL", "AZURE_OPENAI_ENDPOINT"):
            monkeypatch.setenv(name, running.url)
        for name in ("OPENAI_API_KEY", "AZURE_OPENAI_API_KEY"):
            monkeypatch.setenv(name, "loopback-key")
        monkeypatch.delenv("OPENAI_API_BASE", raising=False)
        monkeypatch.setenv("OPENAI_API_VERSION", "2024-10-21")
        yield running


@pytest.fixture(params=["openai:m", "azure_openai:m", "responses"])
def chat(request):
    own = request.param == "responses"
    model = ChatOpenAI(model="m", use_responses_api=True) if own else request.param
    return Chat(model, Settings.load())


@pytest.mark.parametrize("embeddings", ["openai:m", "azure_openai:m", None])
def test_embeddings_are_asked_for_as_text(server, embeddings):
    embedder = Embedder(embeddings or OpenAIEmbeddings(model="m"), Settings.load())
    assert embedder.documents(["a parcel", "荷物"]).shape == (2, 2)
    assert embedder.query("where").shape == (2,)
    assert [it["input"] for it in server.requests] == [["a parcel", "荷物"], ["where"]]


def test_a_reply_is_streamed(chat):
    assert list(chat.stream(HELLO, [Consent])) == ["Hello", " there."]


@pytest.mark.parametrize(("schema", "answer"), [(Proposal, NOTHING), (Parts, '{"parts": []}')])
def test_a_schema_with_defaults_and_limits_passes_strict_mode(server, chat, schema, answer):
    server.pieces = [answer]
    assert asyncio.run(chat.aask(HELLO, schema)) == schema.model_validate_json(answer)


def test_another_servers_model_is_shown_the_schema(server):
    server.pieces = [NOTHING]
    Chat("openai:m", Settings.load()).ask(HELLO, Proposal)
    assert "case_notes" in server.requests[0]["messages"][0]["content"]
    assert "store" not in server.requests[0]


def test_a_stream_that_ends_without_a_reason_is_a_failure(server, chat):
    server.finish = None
    with pytest.raises(ModelError, match="broke"):
        list(chat.stream(HELLO))


def test_an_answer_that_was_cut_off_is_a_failure(server):
    server.pieces, server.finish = [NOTHING], "length"
    with pytest.raises(ModelError, match="cut off"):
        Chat("openai:m", Settings.load()).ask(HELLO, Proposal)


def test_reasoning_is_no_part_of_a_reply_or_an_answer(server, chat):
    server.pieces = ["<thi", "nk>They sound rude.</th", "ink>\n\n", "1 < 2, ", "so yes."]
    assert "".join(chat.stream(HELLO)) == "1 < 2, so yes."
    server.pieces = ["<think>They sound rude."]
    with pytest.raises(ModelError, match="empty"):
        list(chat.stream(HELLO))
    server.pieces = ['<think>Is it {"answer": "yes"}?</think>\n{"answer": "no"}']
    assert chat.ask(HELLO, Consent).answer == "no"


@given(st.lists(st.integers(0, 90)).map(sorted))
def test_reasoning_is_taken_out_wherever_the_pieces_are_cut(cuts):
    text = "<think>a < b</think> One <b>.<thinking>hm</thinking><think></think> A <think> tag <t"
    thinking = ThinkingFilter()
    shown = [thinking.feed(text[a:b]) for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
    assert "".join(shown) + thinking.rest() == "One <b>. A <think> tag <t"


@pytest.mark.parametrize(
    ("code", "cause", "tries"),
    [("insufficient_quota", "billing", 1), ("rate_limit_exceeded", "rate limit", 3)],
)
def test_only_a_limit_that_passes_is_tried_again(server, code, cause, tries):
    server.error = (429, code)
    with pytest.raises(ModelError, match=cause):
        list(Chat("openai:m", Settings.load()).stream(HELLO))
    with pytest.raises(ModelError, match=cause):
        Embedder("openai:m", Settings.load()).query("where")
    assert len(server.requests) == 2 * tries


def test_the_responses_api_is_told_to_store_nothing(server):
    chat = Chat(ChatOpenAI(model="m", use_responses_api=True, store=True), Settings.load())
    server.pieces = [NOTHING]
    chat.ask(HELLO, Proposal)
    list(chat.stream(HELLO))
    list(chat.stream(HELLO, [Consent]))
    assert [it["store"] for it in server.requests] == [False] * 3


def test_openai_itself_would_be_told_to_store_nothing(monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    never_called = ChatOpenAI(model="m")
    assert openai.call_options(never_called) == {"store": False}
    assert not openai.is_another_server(never_called)
