"""The real Gemini client against a loopback server."""

import gc
from typing import TypedDict

import gemini_server as script
import numpy as np
import pytest
from langchain_google_genai import ChatGoogleGenerativeAI, GoogleGenerativeAIEmbeddings
from langgraph.graph import START, StateGraph
from pydantic import BaseModel

from najimi.concurrency import start
from najimi.errors import ModelError
from najimi.models import deadline, gemini
from najimi.models.chat import Chat
from najimi.models.embedder import Embedder

MESSAGES = [("system", "Be brief."), ("user", "ミカと呼んでください")]


class Names(BaseModel):
    names: list[str] = []


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(deadline, "FIRST_BACKOFF", 0.001)
    with script.GeminiServer() as server:
        yield server


@pytest.fixture
def chat(server):
    return Chat(None, server.settings())


@pytest.fixture
def embedder(server):
    return Embedder(None, server.settings())


@pytest.fixture(params=["stream", "ask", "astream", "aask", "documents", "query"])
def calls(request, server):
    """Each kind of call, with the script that answers it and a good answer."""

    async def gathered(pieces):
        return [it async for it in pieces]

    def call(**overrides):
        settings = server.settings(**overrides)
        return {
            "astream": lambda: start(gathered(Chat(None, settings).astream(MESSAGES))).result(),
            "aask": lambda: start(Chat(None, settings).aask(MESSAGES, Names)).result(),
            "stream": lambda: list(Chat(None, settings).stream(MESSAGES)),
            "ask": lambda: Chat(None, settings).ask(MESSAGES, Names),
            "documents": lambda: Embedder(None, settings).documents(["ミカ"]),
            "query": lambda: Embedder(None, settings).query("ミカ"),
        }[request.param]()

    scripts = {"stream": server.streamed, "ask": server.generated}
    answers = scripts.get(request.param) or scripts.get(request.param[1:])
    if answers:
        answers.default = {"names": ["ミカ"]}
    return call, answers or server.embedded


def own_model(server, **arguments):
    return ChatGoogleGenerativeAI(
        model="gemini-3.5-flash", api_key=script.API_KEY, base_url=server.url, **arguments
    )


def test_a_reply_arrives_in_pieces(server, chat):
    server.streamed.add(script.reply("こんにちは、", "ミカさん"))
    assert list(chat.stream(MESSAGES)) == ["こんにちは、", "ミカさん"]
    (request,) = server.requests
    assert request.model == "gemini-3.5-flash-lite"
    assert request.texts == ["Be brief.", "ミカと呼んでください"]


def test_thoughts_are_not_part_of_the_reply(server, chat):
    parts = [{"text": "Let me think.", "thought": True}, {"text": "Hi", "thoughtSignature": "AAAA"}]
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
    server.streamed.add(script.Reply([{"candidates": [candidate]}]))
    assert list(chat.stream(MESSAGES)) == ["Hi"]


def test_ask_sends_the_schema_and_can_be_repeated(server, chat):
    for name in ("ミカ", "Mika"):
        server.generated.add({"names": [name]})
        assert chat.ask(MESSAGES, Names) == Names(names=[name])
        gc.collect()  # Collecting a copy of the model must not close the client they share.
    request = server.requests[0]
    assert request.body["generationConfig"]["responseMimeType"] == "application/json"
    assert request.schema["required"] == ["names"]


@pytest.mark.parametrize(
    "build",
    [lambda server: None, own_model, lambda server: own_model(server).bind(max_output_tokens=99)],
    ids=["from settings", "own object", "own object with bound arguments"],
)
def test_no_request_is_stored_by_the_provider(server, build):
    chat = Chat(build(server), server.settings())
    server.streamed.add("Hi")
    server.generated.add({"names": []})
    list(chat.stream(MESSAGES))
    chat.ask(MESSAGES, Names)
    assert [request.body["store"] for request in server.requests] == [False, False]


def test_a_vertex_model_still_works_without_the_store_parameter(server):
    server.generated.add({"names": ["Mika"]})
    chat = Chat(own_model(server, vertexai=True), server.settings())
    assert chat.ask(MESSAGES, Names).names == ["Mika"]


@pytest.mark.parametrize(
    ("step", "cause"),
    [
        (script.cut_off('{"names": ["Mi'), "cut off"),
        (script.cut_off('{"names": []}'), "cut off"),
        ('{"names": ["Mi', "complete JSON"),
        ({"nicknames": ["Mika"]}, "wrong shape"),
        (script.safety_block(), "blocked"),
        (script.prompt_block(), "blocked"),
        ("", "empty"),
    ],
)
def test_an_unusable_answer_is_never_an_empty_result(server, chat, step, cause):
    server.generated.add(step)
    with pytest.raises(ModelError, match=cause):
        chat.ask(MESSAGES, Names)
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    ("step", "pieces", "cause"),
    [
        (script.cut_off("Your ", "refund"), ["Your ", "refund"], "cut off"),
        (script.reply("Your ", finish=None), ["Your "], "broke"),
        (script.reply("Your ", finish="RECITATION"), ["Your "], "blocked"),
        (script.hang("Your "), ["Your "], "in time"),
        (script.safety_block(), [], "blocked"),
        (script.prompt_block(), [], "blocked"),
        ("", [], "empty"),
    ],
)
def test_an_unfinished_stream_raises_after_its_pieces(server, step, pieces, cause):
    server.streamed.add(step)
    received = []
    with pytest.raises(ModelError, match=cause):
        for piece in Chat(None, server.settings(model_timeout=2)).stream(MESSAGES):
            received.append(piece)
    assert received == pieces
    assert len(server.requests) == 1


def test_a_rate_limit_is_waited_out_for_as_long_as_it_asks(calls, monkeypatch):
    call, answers = calls
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    monkeypatch.setattr(deadline, "sleep", sleep)
    answers.add(script.rate_limit(7.5))
    call()
    assert 7.5 in waits
    assert len(answers.requests) == 2


@pytest.mark.parametrize(
    ("failure", "cause", "attempts"),
    [
        (script.rate_limit(600), "rate limit.*600 s", 1),
        (script.rate_limit(0), "rate limit", 3),
        (script.unavailable(), "unavailable.*503", 3),
        (script.bad_key(), "API key.*GOOGLE_API_KEY", 1),
        (script.unknown_model(), "not a model", 1),
        (script.Failure(400, "INVALID_ARGUMENT", "Cannot read ミカ"), "rejected", 1),
    ],
)
def test_a_failure_names_its_cause_after_bounded_attempts(calls, failure, cause, attempts):
    call, answers = calls
    answers.default = failure
    with pytest.raises(ModelError, match=cause) as raised:
        call()
    assert len(answers.requests) == attempts
    assert "ミカ" not in str(raised.value)


def test_a_rate_limit_and_then_a_hang_ends(calls):
    call, answers = calls
    answers.add(script.rate_limit(0.01), script.hang())
    with pytest.raises(ModelError, match="in time"):
        call(model_timeout=0.5)


def test_the_socket_of_a_hung_call_has_its_own_timeout(calls, monkeypatch):
    call, answers = calls
    monkeypatch.setattr(gemini, "_http_timeout", lambda settings: 0.1)
    answers.add(script.hang())
    with pytest.raises(ModelError, match="in time") as raised:
        call(model_timeout=20)
    assert raised.value.__context__ is not None  # The client gave up, not the deadline.


def test_a_missing_key_is_named(calls):
    call, answers = calls
    with pytest.raises(ModelError, match="set GOOGLE_API_KEY"):
        call(GOOGLE_API_KEY=None)
    assert not answers.requests


def test_a_streamed_graph_sees_no_raw_tokens(server, chat):
    class State(TypedDict):
        reply: str

    def node(state):
        return {"reply": "".join(chat.stream(MESSAGES)) + chat.ask(MESSAGES, Names).names[0]}

    graph = StateGraph(State).add_node(node).add_edge(START, "node").compile()
    server.streamed.add("Hi ")
    server.generated.add({"names": ["Mika"]})
    events = list(graph.stream({"reply": ""}, stream_mode=["messages", "updates"]))
    assert events == [("updates", {"node": {"reply": "Hi Mika"}})]


def test_230_texts_become_230_vectors_in_order(server, embedder):
    vectors = embedder.documents([f"locker {number}" for number in range(230)])
    assert vectors.shape == (230, 768)
    assert [len(request.texts) for request in server.requests] == [100, 100, 30]
    np.testing.assert_allclose(vectors[217], embedder.query("locker 217"))


def test_texts_merged_into_one_vector_are_an_error(server, embedder):
    server.embedded.add(script.vectors([0.5] * 768))
    with pytest.raises(ModelError, match="1 vectors for 3 texts"):
        embedder.documents(["a", "b", "c"])


@pytest.mark.parametrize("own_object", [False, True])
def test_queries_and_documents_get_their_prefixes(server, own_object):
    embeddings = GoogleGenerativeAIEmbeddings(
        model="gemini-embedding-2", api_key=script.API_KEY, base_url=server.url
    )
    embedder = Embedder(embeddings if own_object else None, server.settings())
    embedder.documents(["返金"])
    assert embedder.query("返金").shape == (768,)
    assert [request.text for request in server.requests] == [
        "title: none | text: 返金",
        "task: search result | query: 返金",
    ]


def test_an_older_embedder_gets_a_task_type_and_no_prefix(server):
    Embedder("gemini:gemini-embedding-001", server.settings()).query("refund")
    (request,) = server.requests
    assert request.text == "refund"
    assert request.body["requests"][0]["taskType"] == "RETRIEVAL_QUERY"
