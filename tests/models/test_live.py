"""Calls to real providers. Each is skipped unless the environment names it."""

import os

import pytest
from pydantic import BaseModel, Field

from najimi.errors import ModelError
from najimi.models.chat import Chat
from najimi.models.embedder import Embedder
from najimi.settings import Settings

GEMINI_KEY = os.environ.get("GOOGLE_API_KEY") or os.environ.get("GEMINI_API_KEY")
OLLAMA_MODEL = os.environ.get("NAJIMI_TEST_OLLAMA_MODEL")

pytestmark = pytest.mark.live
needs_gemini = pytest.mark.skipif(not GEMINI_KEY, reason="set GOOGLE_API_KEY or GEMINI_API_KEY")
needs_ollama = pytest.mark.skipif(not OLLAMA_MODEL, reason="set NAJIMI_TEST_OLLAMA_MODEL")
each_provider = pytest.mark.parametrize(
    "name",
    [
        pytest.param("gemini", marks=needs_gemini),
        pytest.param(f"ollama:{OLLAMA_MODEL}", marks=needs_ollama, id="ollama"),
    ],
)


class Customer(BaseModel):
    name: str = Field(description="The customer's first name.")


@pytest.fixture
def settings():
    return Settings(_env_file=None, GOOGLE_API_KEY=GEMINI_KEY, model_timeout=120)


@each_provider
def test_a_reply_is_streamed(name, settings):
    question = "What is the capital of France? Answer in one sentence."
    assert "Paris" in "".join(Chat(name, settings).stream([("user", question)]))


@each_provider
def test_an_answer_follows_the_schema(name, settings):
    messages = [("system", "Extract the customer's name."), ("user", "Hello, my name is Mika.")]
    assert Chat(name, settings).ask(messages, Customer).name == "Mika"


@each_provider
def test_an_unknown_model_is_named(name, settings):
    chat = Chat(f"{name.partition(':')[0]}:no-such-model", settings)
    with pytest.raises(ModelError, match="no-such-model is not a model"):
        list(chat.stream([("user", "Hello")]))


@needs_ollama
def test_ollama_reports_its_length_limit(settings):
    from langchain_ollama import ChatOllama

    chat = Chat(ChatOllama(model=OLLAMA_MODEL, num_predict=3), settings)
    messages = [("user", "My name is Mika. Tell me a long story.")]
    with pytest.raises(ModelError, match="cut off"):
        list(chat.stream(messages))
    with pytest.raises(ModelError, match="cut off"):
        chat.ask(messages, Customer)


@needs_gemini
def test_gemini_finds_japanese_text_from_an_english_query(settings):
    embedder = Embedder("gemini", settings)
    vectors = embedder.documents(["今日は晴れです。", "返金をお願いします。", "I own a router."])
    assert vectors.shape == (3, 768)
    assert (vectors @ embedder.query("Can I get my money back?")).argmax() == 1
