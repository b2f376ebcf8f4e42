"""Lay out a conversation in a model's role markers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ChatMessage, SystemMessage

from najimi.errors import ModelError
from najimi.models.local.vocabulary import Vocabulary

# What comes before a role, between it and its text, and after the text. The publishers' own
# templates are not run: they add system prompts, and mix markers and text in one string.
_MARKERS = {
    "granite": ("<|start_of_role|>", "<|end_of_role|>", "<|end_of_text|>"),
    "chatml": ("<|im_start|>", "\n", "<|im_end|>"),
    "llama3": ("<|start_header_id|>", "<|end_header_id|>", "<|eot_id|>"),
}


@dataclass(frozen=True)
class Prompt:
    tokens: list[int]  # Up to where the assistant's text begins.
    static_length: int  # How many of them are constant and free of customer text.
    prefill: str  # The start of the assistant's text, if the caller gave one.


def chat_format(tokenizer: dict[str, Any]) -> str:
    """The name of the role markers that a tokenizer.json has."""
    if (tokenizer.get("decoder") or {}).get("type") != "ByteLevel":
        raise ModelError("its tokenizer is not supported (it is not byte-level)")
    controls = {token["content"] for token in tokenizer["added_tokens"] if token["special"]}
    for name, (opening, _, closing) in _MARKERS.items():
        if {opening, closing} <= controls:
            return name
    raise ModelError("its chat format is not supported (it is not Granite's, Llama 3's or ChatML)")


def build_prompt(messages: Sequence[BaseMessage], vocabulary: Vocabulary, markers: str) -> Prompt:
    opening, between, closing = _MARKERS[markers]
    controls, encode = vocabulary.controls, vocabulary.encode
    is_llama = markers == "llama3"

    def header(role: str) -> list[int]:
        separator = [controls[between]] if between in controls else encode(between)
        return [controls[opening], *encode(role), *separator, *encode("\n\n" * is_llama)]

    prefill = ""
    if messages and isinstance(messages[-1], AIMessage):
        messages, prefill = messages[:-1], str(messages[-1].text)
    tokens = [controls["<|begin_of_text|>"]] if is_llama else []
    static_length = 0
    for message in messages:
        tokens += [*header(_role(message)), *encode(message.text), controls[closing]]
        tokens += [] if is_llama else encode("\n")
        if message.additional_kwargs.get("static"):
            static_length = len(tokens)
    return Prompt(tokens + header("assistant"), static_length, prefill)


def _role(message: BaseMessage) -> str:
    if isinstance(message, ChatMessage):
        return message.role
    if isinstance(message, SystemMessage):
        return "system"
    return "assistant" if isinstance(message, AIMessage) else "user"
