"""What each provider can do and what it must be told, as data. No provider is imported here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from najimi.models import openai
from najimi.settings import Settings

Arguments = dict[str, Any]

OLLAMA_CONTEXT = 32_768
"""Room for the largest prompt. At its default, Ollama cuts a long one without a word."""


@dataclass(frozen=True)
class Profile:
    """The defaults suit any LangChain model."""

    chat_arguments: Mapping[str, Any] = field(default_factory=dict)
    embedder_arguments: Mapping[str, Any] = field(default_factory=dict)
    timeout_arguments: Callable[[float], Arguments] = lambda seconds: {}
    """For both constructors, so that a call that is left behind frees its socket."""
    call_arguments: Callable[[Any, Settings], Arguments] = lambda model, settings: {}
    schema_arguments: Callable[[Arguments], Arguments] | None = None
    """How a plain call asks for a JSON Schema. Without it, `with_structured_output` is used."""
    structured_output_arguments: Mapping[str, Any] = field(default_factory=dict)
    needs_schema_in_prompt: Callable[[Any], bool] = lambda model: False
    """Some servers hold the output to a schema, but never show the schema to the model."""
    needs_plain_tool_schemas: bool = False
    for_tools: Callable[[Any], Any] = lambda model: model
    says_why_it_stopped: bool = False
    """If so, a stream that ends without a reason was broken off."""


def _gemini_call(model: Any, settings: Settings) -> Arguments:
    from najimi.models import gemini

    return gemini.call_options(model, settings)


def _gemini_for_tools(model: Any) -> Any:
    from najimi.models import gemini

    return gemini.with_call_ids(model)


ANY = Profile()
_GEMINI = Profile(
    call_arguments=_gemini_call,
    # with_structured_output would lose either store=False or the finish reason.
    schema_arguments=lambda schema: {
        "response_mime_type": "application/json",
        "response_json_schema": schema,
    },
    needs_plain_tool_schemas=True,
    for_tools=_gemini_for_tools,
    says_why_it_stopped=True,
)
_OPENAI = Profile(
    # Najimi retries by itself, and knows which failures are worth it.
    chat_arguments={"max_retries": 0},
    embedder_arguments={"max_retries": 0, **openai.EMBED_AS_TEXT},
    timeout_arguments=lambda seconds: {"timeout": seconds},
    call_arguments=lambda model, settings: openai.call_options(unbound(model)),
    schema_arguments=openai.response_format,
    needs_schema_in_prompt=lambda model: openai.is_another_server(unbound(model)),
    needs_plain_tool_schemas=True,
    says_why_it_stopped=True,
)
_ANTHROPIC = Profile(
    chat_arguments={"max_retries": 0},
    # Recent Claude models refuse the forced tool call that LangChain would make.
    structured_output_arguments={"method": "json_schema"},
    says_why_it_stopped=True,
)
_OLLAMA = Profile(
    chat_arguments={"num_ctx": OLLAMA_CONTEXT},
    timeout_arguments=lambda seconds: {"client_kwargs": {"timeout": seconds}},
    needs_schema_in_prompt=lambda model: True,
    says_why_it_stopped=True,
)

BY_PROVIDER = {
    "openai": _OPENAI,
    "azure_openai": _OPENAI,
    "anthropic": _ANTHROPIC,
    "ollama": _OLLAMA,
}
BY_CLASS = {
    ("langchain_google_genai", "ChatGoogleGenerativeAI"): _GEMINI,
    ("langchain_openai", "ChatOpenAI"): _OPENAI,
    ("langchain_openai", "AzureChatOpenAI"): _OPENAI,
    ("langchain_anthropic", "ChatAnthropic"): _ANTHROPIC,
    ("langchain_ollama", "ChatOllama"): _OLLAMA,
}


def unbound(model: object) -> Any:
    """A model with arguments bound to it keeps the real one in `bound`."""
    return getattr(model, "bound", model)
