"""Chat with any LangChain model."""

import itertools
import socket
import subprocess
import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace
from typing import Any

import pytest
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from pydantic import BaseModel, ConfigDict

from najimi.errors import InputError, ModelError
from najimi.models import deadline, providers
from najimi.models.chat import Chat
from najimi.settings import Settings

PRIVATE = "12 Acacia Avenue"
MESSAGES = [("system", "Find addresses."), ("user", f"I live at {PRIVATE}.")]


class Addresses(BaseModel):
    model_config = ConfigDict(extra="forbid")
    addresses: list[str] = []


class Scripted(BaseChatModel):
    """Takes each answer, or each piece of a stream, from `play()`."""

    play: Any
    prompts: list = []  # noqa: RUF012 (pydantic copies it)
    _llm_type = property(lambda self: "scripted")

    def _generate(self, messages, stop=None, run_manager=None, **kwargs):
        self.prompts.append(messages)
        answer = self.play()
        message = AIMessage(answer) if isinstance(answer, str) else answer
        return ChatResult(generations=[ChatGeneration(message=message)])

    def _stream(self, messages, stop=None, run_manager=None, **kwargs):
        self.prompts.append(messages)
        for piece in self.play():
            chunk = AIMessageChunk(piece) if isinstance(piece, str) else piece
            yield ChatGenerationChunk(message=chunk)


class ToolCalling(Scripted):
    def bind_tools(self, tools, **kwargs):
        return self


class HttpError(Exception):
    def __init__(self, status_code, headers=None):
        super().__init__(f"Could not handle: {PRIVATE}")
        self.response = SimpleNamespace(status_code=status_code, headers=headers)


def settings(**overrides):
    return Settings(_env_file=None, **overrides)


def tool_call(arguments, **metadata):
    call = {"name": "Addresses", "args": arguments, "id": "1"}
    return AIMessage("", tool_calls=[call], response_metadata=metadata)


def in_turn(*steps):
    remaining = iter(steps)

    def play():
        if isinstance(step := next(remaining), Exception):
            raise step
        return step

    return play


def logged(error):
    return "".join(traceback.format_exception(error))


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr(deadline, "FIRST_BACKOFF", 0.001)


@pytest.fixture
def released():
    """An event that models can hang on until the test is over."""
    event = threading.Event()
    yield event
    event.set()


@pytest.mark.parametrize("wrapper", ["{}", "```json\n{}\n```", " ```\n{}```\n"])
def test_a_plain_model_is_shown_the_schema(wrapper):
    model = Scripted(play=lambda: wrapper.format('{"addresses": ["東京都"]}'))
    assert Chat(model, settings()).ask(MESSAGES, Addresses).addresses == ["東京都"]
    system, user = model.prompts[0]
    assert system.text.startswith("Find addresses.")
    assert '"addresses"' in system.text
    assert PRIVATE in user.text


def test_a_tool_calling_model_answers_through_a_tool():
    model = ToolCalling(play=lambda: tool_call({"addresses": ["東京都"]}))
    assert Chat(model, settings()).ask(MESSAGES, Addresses).addresses == ["東京都"]
    assert model.prompts[0][0].text == "Find addresses."


@pytest.mark.parametrize("kind", [Scripted, ToolCalling])
def test_an_explicit_empty_list_is_an_answer(kind):
    chat = Chat(kind(play=lambda: '{"addresses": []}'), settings())
    assert chat.ask(MESSAGES, Addresses) == Addresses()


@pytest.mark.parametrize("kind", [Scripted, ToolCalling])
@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (" \n", "empty"),
        (f'{{"addresses": ["{PRIVATE}', "complete JSON"),
        (f"They live at {PRIVATE}.", "complete JSON"),
        (f'{{"addresses": "{PRIVATE}"}}', r"wrong shape.*addresses: list_type"),
        (f'{{"{PRIVATE}": true}}', "wrong shape"),
        ("{}", "wrong shape"),
        ("[]", "wrong shape"),
        ("null", "wrong shape"),
        (AIMessage('{"addresses": []}', response_metadata={"done_reason": "length"}), "cut off"),
        (AIMessage("", response_metadata={"finish_reason": "content_filter"}), "blocked"),
    ],
)
def test_an_unusable_answer_is_an_error_that_does_not_quote_it(kind, answer, cause):
    with pytest.raises(ModelError, match=cause) as raised:
        Chat(kind(play=lambda: answer), settings()).ask(MESSAGES, Addresses)
    assert PRIVATE not in logged(raised.value)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (tool_call({"addresses": PRIVATE}), "wrong shape"),
        (tool_call({}), "wrong shape"),
        (tool_call({"addresses": []}, stop_reason="max_tokens"), "cut off"),
    ],
)
def test_an_unusable_tool_call_is_an_error(answer, cause):
    with pytest.raises(ModelError, match=cause) as raised:
        Chat(ToolCalling(play=lambda: answer), settings()).ask(MESSAGES, Addresses)
    assert PRIVATE not in logged(raised.value)


@pytest.mark.parametrize(
    ("error", "cause", "attempts"),
    [
        (HttpError(401), "API key", 1),
        (HttpError(404), "not a model", 1),
        (HttpError(422), "HTTP 422", 1),
        (HttpError(429), "rate limit", 3),
        (HttpError(429, {"retry-after": "600"}), "600 s", 1),
        (HttpError(529), "unavailable", 3),
        (ConnectionResetError(PRIVATE), "broke", 3),
        (ConnectionRefusedError(PRIVATE), "server is running", 1),
        (TimeoutError(PRIVATE), "in time", 1),
        (KeyError(PRIVATE), "KeyError", 1),
    ],
)
def test_a_provider_error_is_explained_without_its_text(error, cause, attempts):
    model = Scripted(play=in_turn(*[error] * 5))
    with pytest.raises(ModelError, match=cause) as raised:
        Chat(model, settings()).ask(MESSAGES, Addresses)
    assert len(model.prompts) == attempts
    assert PRIVATE not in logged(raised.value)


def test_a_stream_is_retried_before_its_first_piece():
    model = Scripted(play=in_turn(HttpError(503), ["", "Hello", " there"]))
    assert list(Chat(model, settings()).stream(MESSAGES)) == ["Hello", " there"]


def test_a_stream_is_not_retried_after_its_first_piece():
    def play():
        yield "Hello"
        raise HttpError(503)

    model = Scripted(play=play)
    pieces = Chat(model, settings()).stream(MESSAGES)
    assert next(pieces) == "Hello"
    with pytest.raises(ModelError, match="unavailable"):
        next(pieces)
    assert len(model.prompts) == 1


def test_a_blank_stream_is_an_error():
    with pytest.raises(ModelError, match="empty"):
        list(Chat(Scripted(play=lambda: [" ", "\n"]), settings()).stream(MESSAGES))


def test_time_spent_by_the_reader_does_not_count_against_the_model():
    wanted = threading.Event()

    def play():
        yield "Hello"
        wanted.wait()
        time.sleep(0.05)
        yield " there"

    pieces = Chat(Scripted(play=play), settings(model_timeout=1)).stream(MESSAGES)
    assert next(pieces) == "Hello"
    time.sleep(1.1)
    wanted.set()
    assert list(pieces) == [" there"]


def test_empty_pieces_do_not_keep_a_stream_alive():
    chat = Chat(Scripted(play=lambda: itertools.repeat("")), settings(model_timeout=0.1))
    with pytest.raises(ModelError, match="in time"):
        list(chat.stream(MESSAGES))


def test_closing_a_stream_stops_the_model():
    stopped = threading.Event()

    def play():
        try:
            yield from itertools.repeat("la ")
        finally:
            stopped.set()

    pieces = Chat(Scripted(play=play), settings()).stream(MESSAGES)
    next(pieces)
    pieces.close()
    assert stopped.wait(20)


def test_a_model_that_hangs_times_out(released):
    chat = Chat(Scripted(play=released.wait), settings(model_timeout=0.05))
    with pytest.raises(ModelError, match="in time"):
        chat.ask(MESSAGES, Addresses)
    with pytest.raises(ModelError, match="in time"):
        list(chat.stream(MESSAGES))


def test_a_call_that_hangs_does_not_keep_the_process_alive():
    program = (
        "import asyncio, threading; from najimi.concurrency import run_blocking;"
        "from najimi.models.deadline import call;"
        "run_blocking(call('stuck', 0.01, lambda: asyncio.to_thread(threading.Event().wait)))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=60)
    assert b"stuck did not answer in time" in done.stderr


def test_a_local_model_is_exempt_from_the_timeout(monkeypatch):
    def play():
        time.sleep(0.05)
        return '{"addresses": []}'

    monkeypatch.setattr(providers, "build_chat", lambda *_: Scripted(play=play))
    chat = Chat("local", settings(model_timeout=0.001))
    assert chat.ask(MESSAGES, Addresses) == Addresses()
    assert "".join(chat.stream(MESSAGES)) == play()


def test_load_and_forget_reach_a_local_model(monkeypatch, tmp_path):
    from najimi.models.local.chat import LocalChatModel

    calls = []
    monkeypatch.setattr(LocalChatModel, "load", lambda self: calls.append("load"))
    monkeypatch.setattr(LocalChatModel, "forget", lambda self: calls.append("forget"))
    chat = Chat("local:some/model", settings(cache_dir=tmp_path))
    chat.forget()
    assert calls == []
    chat.load()
    own = Chat(chat.model, settings())
    own.forget()
    assert calls == ["load", "forget"]
    assert (own.is_local, own.name) == (True, "local:some/model")


def test_many_threads_build_one_model(monkeypatch):
    def build(name, settings):
        time.sleep(0.05)
        return Scripted(play=str)

    monkeypatch.setattr(providers, "build_chat", build)
    chat = Chat("some:model", settings())
    with ThreadPoolExecutor(8) as pool:
        models = list(pool.map(lambda _: chat.model, range(8)))
    assert len(set(map(id, models))) == 1


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("gpt-4o", "provider:name"),
        ("ollama:", "provider:name"),
        (":llama3.2", "provider:name"),
        ("nonesuch:model", "Unsupported.*nonesuch"),
        ("anthropic:claude", "pip install langchain-anthropic"),
        ("ollama:llama3.2", r"najimi\[ollama\]"),
        ("local", r"najimi\[local\]"),
    ],
)
def test_a_model_that_cannot_be_built_says_why(name, cause, monkeypatch):
    from langchain.chat_models.base import _get_chat_model_creator

    _get_chat_model_creator.cache_clear()
    for module in ("langchain_anthropic", "langchain_ollama", "najimi.models.local.chat"):
        monkeypatch.setitem(sys.modules, module, None)
    chat = Chat(name, settings())
    with pytest.raises(ModelError, match=cause):
        chat.load()


def test_something_that_is_no_model_is_refused():
    with pytest.raises(InputError, match="LangChain chat model"):
        Chat(object(), settings())


def test_ollama_that_is_not_running(monkeypatch):
    with socket.socket() as reserved:  # Bound but not listening, so connections are refused.
        reserved.bind(("127.0.0.1", 0))
        monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{reserved.getsockname()[1]}")
        chat = Chat("ollama:llama3.2:1b", settings())
        with pytest.raises(ModelError, match="ollama serve"):
            list(chat.stream(MESSAGES))
        with pytest.raises(ModelError, match="ollama serve"):
            chat.ask(MESSAGES, Addresses)
