import subprocess
import sys

import pytest

from najimi.models.choice import chat_name, embedder_name, notice
from najimi.models.local import DEFAULT_CHAT, DEFAULT_EMBEDDER
from najimi.settings import Settings

GEMINI = ("gemini:gemini-3.5-flash-lite", "gemini:gemini-embedding-2")
LOCAL = (f"local:{DEFAULT_CHAT}", f"local:{DEFAULT_EMBEDDER}")


@pytest.mark.parametrize(
    ("asked", "key", "names"),
    [
        (None, None, LOCAL),
        (None, "key", GEMINI),
        ("local", "key", LOCAL),
        (" Gemini ", None, GEMINI),
        ("google_genai", None, GEMINI),
        ("google_genai:some-model", None, ("gemini:some-model",) * 2),
        ("ollama:llama3.2:1b", "key", ("ollama:llama3.2:1b",) * 2),
        ("local:C:\\Models\\Mine", None, ("local:C:\\Models\\Mine",) * 2),
    ],
)
def test_names_from_settings(asked, key, names):
    settings = Settings(_env_file=None, model=asked, embeddings=asked, GOOGLE_API_KEY=key)
    assert (chat_name(settings), embedder_name(settings)) == names


def test_only_a_local_model_comes_with_advice():
    assert DEFAULT_CHAT in notice(LOCAL[0])
    assert "GOOGLE_API_KEY" in notice(LOCAL[0])
    assert notice(GEMINI[0]) == "Model: gemini:gemini-3.5-flash-lite."


def test_no_provider_is_imported_before_first_use():
    program = """
import sys
from najimi.models.chat import Chat
from najimi.models.embedder import Embedder
from najimi.settings import Settings

for name in ("local", "gemini", "ollama:llama3.2"):
    Chat(name, Settings()).forget()
    Embedder(name, Settings()).documents([])
slow = {"langchain", "langchain_core", "langchain_google_genai", "google.genai", "onnxruntime"}
print(sorted(slow & sys.modules.keys()))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
