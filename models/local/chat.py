"""A chat model that runs in this process."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from langchain_core.callbacks import CallbackManagerForLLMRun
from langchain_core.language_models import BaseChatModel
from langchain_core.language_models.chat_models import generate_from_stream
from langchain_core.messages import AIMessageChunk, BaseMessage
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from pydantic import Field

from najimi.errors import InputError
from najimi.models.local import DEFAULT_CHAT, decoder_graph, span
from najimi.models.local.checkpoint import Floats
from najimi.models.local.choice import score_options
from najimi.models.local.conversions import model_home
from najimi.models.local.engine import Engine
from najimi.models.local.generation import Generation
from najimi.models.local.install import install
from najimi.models.local.prompt import Prompt, build_prompt

_engines: dict[Path, Engine] = {}
_loading = threading.Lock()


class LocalChatModel(BaseChatModel):
    """A Llama or Granite model from Hugging Face or a folder, decoded greedily.

    A final AIMessage is the start of the answer, which the model continues. A message with
    `additional_kwargs={"static": True}` ends a prefix that is constant and has no customer text;
    the work on that prefix, and on nothing else, is kept on disk.
    """

    model: str = DEFAULT_CHAT
    cache_dir: Path
    max_tokens: int = Field(default=256, ge=1)

    @property
    def _llm_type(self) -> str:
        return "najimi-local"

    @property
    def _identifying_params(self) -> dict[str, Any]:
        return {"model": self.model, "max_tokens": self.max_tokens}

    @property
    def tokens_computed(self) -> int:
        return self._engine().tokens_computed

    def load(self) -> None:
        """Download, convert and open the model now, instead of on first use."""
        self._engine()

    def choose(self, messages: Sequence[BaseMessage], options: Sequence[str]) -> list[float]:
        """How likely each option is to come next. Gives way to replies."""
        if not options:
            raise InputError("There are no options to choose from.")
        engine, prompt = self._prepare(messages)
        # Encoded together, since a token may span the end of the prefill and an option's start.
        endings = [engine.vocabulary.encode(prompt.prefill + option) for option in options]
        with engine.predictor(prompt.static_length, urgent=False) as predict:
            return score_options(predict, [prompt.tokens + ending for ending in endings])

    def read(self, messages: Sequence[BaseMessage]) -> Floats:
        """The model's inner state as it is about to answer. Gives way to replies."""
        engine, prompt = self._prepare(messages)
        with engine.predictor(prompt.static_length, urgent=False, output="reading") as predict:
            return np.asarray(predict(_open_ended(engine, prompt))[0])

    def copy_span(self, messages: Sequence[BaseMessage], source: str) -> str:
        """The model's answer, held to a non-empty substring of `source`. Gives way to replies."""
        if not source:
            raise InputError("There is no text to copy from.")
        if source.isspace():
            return source
        engine, prompt = self._prepare(messages)
        tokens = _open_ended(engine, prompt)
        with engine.predictor(prompt.static_length, urgent=False) as predict:
            return span.copy_span(predict, engine.vocabulary, tokens, source, prompt.prefill)

    def forget(self) -> None:
        """Drop all that is held in memory about past prompts, but for their static prefixes."""
        if engine := _engines.get(self._home()):
            engine.forget()

    def _generate(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> ChatResult:
        return generate_from_stream(self._stream(messages, stop, **kwargs))

    def _stream(
        self,
        messages: list[BaseMessage],
        stop: list[str] | None = None,
        run_manager: CallbackManagerForLLMRun | None = None,
        **kwargs: Any,
    ) -> Iterator[ChatGenerationChunk]:
        engine, prompt = self._prepare(messages)
        tokens = _open_ended(engine, prompt)
        # At least one, so that a prompt past the limit reaches the engine and is refused.
        room = max(1, engine.context - len(tokens))
        most_tokens = min(kwargs.get("max_tokens") or self.max_tokens, room)
        with engine.predictor(prompt.static_length, urgent=True) as predict:
            generation = Generation(predict, engine.vocabulary, tokens, most_tokens, stop or ())
            for index, text in enumerate(generation):
                if index == 0 and prompt.prefill.endswith(" "):
                    text = text.removeprefix(" ")
                yield ChatGenerationChunk(message=AIMessageChunk(content=text))
        last = AIMessageChunk(
            content="",
            response_metadata={"finish_reason": generation.finish_reason, "model_name": self.model},
            usage_metadata={
                "input_tokens": len(tokens),
                "output_tokens": len(generation.tokens),
                "total_tokens": len(tokens) + len(generation.tokens),
            },
            chunk_position="last",
        )
        yield ChatGenerationChunk(message=last)

    def _prepare(self, messages: Sequence[BaseMessage]) -> tuple[Engine, Prompt]:
        engine = self._engine()
        return engine, build_prompt(messages, engine.vocabulary, engine.markers)

    def _engine(self) -> Engine:
        home = self._home()
        if home not in _engines:
            with _loading:
                if home not in _engines:
                    check, convert = decoder_graph.check, decoder_graph.convert
                    _engines[home] = Engine(install(self.model, self.cache_dir, check, convert))
        return _engines[home]

    def _home(self) -> Path:
        return model_home(self.model, self.cache_dir.resolve())


def _open_ended(engine: Engine, prompt: Prompt) -> list[int]:
    """Words carry their leading space, so a space that ends the prefill is left to the model."""
    return prompt.tokens + engine.vocabulary.encode(prompt.prefill.removesuffix(" "))
