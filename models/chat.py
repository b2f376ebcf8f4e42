"""One way to talk to any chat model: stream a reply, or ask for a structured answer."""

import json
import threading
from collections.abc import AsyncGenerator, Callable, Generator, Sequence
from contextlib import aclosing, suppress
from functools import partial, reduce
from operator import add
from typing import TYPE_CHECKING, Any, TypeVar, cast

from pydantic import BaseModel

from najimi.concurrency import iterate_blocking, run_blocking
from najimi.errors import InputError
from najimi.inputs import storable
from najimi.models import answers, deadline, providers, usage
from najimi.models.choice import chat_name
from najimi.models.failures import TransientError, loading
from najimi.models.free_tier import FreeTier
from najimi.models.interpreter import Answer, Question
from najimi.models.thinking import ThinkingFilter
from najimi.settings import Settings
from najimi.tracing import Tracing

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel
    from langchain_core.messages import AIMessage, BaseMessage, MessageLikeRepresentation
    from langchain_core.runnables import RunnableConfig

    from najimi.models.local.chat import LocalChatModel

T = TypeVar("T", bound=BaseModel)
Messages = Sequence["MessageLikeRepresentation"]
OnCalls = Callable[["AIMessage"], object] | None

# Keeps unchecked tokens, and the judge's JSON, out of LangGraph's "messages" stream.
_UNSTREAMED: "RunnableConfig" = {"tags": ["nostream"]}

_SCHEMA_PROMPT = "Answer with one JSON object and nothing else. It must match this JSON Schema:\n"


class Chat:
    """A chat model that is built on first need. Every failure of a call is a ModelError."""

    def __init__(self, model: "BaseChatModel | str | None", settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._meter = usage.Meter()
        self.tracing = Tracing(settings.traces)
        self._model: BaseChatModel | None = None
        if model is None or isinstance(model, str):
            self.name = chat_name(settings, model)
        elif providers.is_instance(model, "najimi.models.local.chat", "LocalChatModel"):
            self._model, self.name = model, f"local:{cast('LocalChatModel', model).model}"
        elif providers.is_instance(model, "langchain_core.runnables", "Runnable"):
            self._model, self.name = model, providers.describe(model)
        else:
            raise InputError('The model must be a LangChain chat model or a "provider:name".')
        self.free_tier = FreeTier(self.name, settings)
        self.is_local = self.name.startswith("local:")
        self.is_capable = not self.is_local
        """Whether the model can answer a whole question in one call."""
        self.at_once = 1 if self.is_local else settings.turns_at_once
        # A local model is slow rather than stuck, and would go on using the CPU if left behind.
        self._timeout = None if self.is_local else settings.model_timeout

    @property
    def model(self) -> "BaseChatModel":
        with self._lock:
            if self._model is None:
                self._model = providers.build_chat(self.name, self._settings)
            return self._model

    @property
    def tokens_used(self) -> tuple[int, int]:
        """In and out, so far. A local model counts what it computed, not what it had cached."""
        read, written = self._meter.tokens
        if self.is_local and self._model is not None:
            read += cast("LocalChatModel", self._model).tokens_computed
        return read, written

    def load(self) -> None:
        """Build the model now, and download it if it is local."""
        model = self.model
        if self.is_local:
            with loading(self.name):
                cast("LocalChatModel", model).load()

    def forget(self) -> None:
        """Drop the prompts that a local model has cached, which hold customers' text."""
        if self.is_local and self._model is not None:
            cast("LocalChatModel", self._model).forget()

    def stream(
        self, messages: Messages, tools: Sequence[type[BaseModel]] = (), on_calls: OnCalls = None
    ) -> Generator[str]:
        return iterate_blocking(self.astream(messages, tools, on_calls))

    async def astream(
        self, messages: Messages, tools: Sequence[type[BaseModel]] = (), on_calls: OnCalls = None
    ) -> AsyncGenerator[str]:
        """Yield the reply's text. A blank, blocked or cut-off reply raises after its last piece.

        If the model calls any of `tools`, `on_calls` is given its whole message at the end.
        """
        pieces = partial(self._pieces, self.model, messages, tools, on_calls)
        with self.tracing.span("model.stream", self.name, has_children=False):
            async with aclosing(deadline.stream(self.name, self._timeout, pieces)) as each:
                async for piece in each:
                    yield piece

    def reads(self, kind: str) -> bool:
        """Whether an image, audio or file is worth sending. Unless we know, it is tried."""
        known = getattr(self.model, "profile", None) or {}
        return not self.is_local and known.get(f"{kind.replace('file', 'pdf')}_inputs") is not False

    async def answer(self, question: Question[Answer]) -> Answer:
        return await question.ask(self)

    def ask(self, messages: Messages, schema: type[T]) -> T:
        return run_blocking(self.aask(messages, schema))

    async def aask(self, messages: Messages, schema: type[T]) -> T:
        """Return a whole answer in the shape of `schema`."""
        ask = partial(self._ask, self.model, messages, schema)
        with self.tracing.span(f"model.{schema.__name__}", self.name):
            return await deadline.call(self.name, self._timeout, ask)

    async def _pieces(
        self,
        model: "BaseChatModel",
        messages: Messages,
        tools: Sequence[type[BaseModel]],
        on_calls: OnCalls,
    ) -> AsyncGenerator[str]:
        profile, thinking = providers.profile_of(model), ThinkingFilter()
        options = profile.call_arguments(model, self._settings)
        metadata: dict[str, Any] = {}
        blank, chunks, runnable = True, [], cast(Any, model)
        if tools:
            shown = map(answers.tool_schema, tools) if profile.needs_plain_tool_schemas else tools
            with suppress(NotImplementedError):
                runnable = profile.for_tools(model).bind_tools([*shown])
        with self.free_tier.guarding():
            async with aclosing(runnable.astream(messages, _UNSTREAMED, **options)) as arriving:
                async for chunk in arriving:
                    chunks.append(chunk)
                    metadata.update(it for it in chunk.response_metadata.items() if it[1])
                    self._count(chunk)
                    piece = thinking.feed(storable(str(chunk.text)))
                    blank = blank and not piece.strip()
                    yield piece
        answers.check_ending(self.name, metadata)
        if profile.says_why_it_stopped and not answers.has_ending(metadata):
            raise TransientError(f"The connection to {self.name} broke.")
        yield thinking.rest()
        # Summed whole, since Gemini needs its thought signatures back with the results.
        if on_calls and tools and chunks and (whole := reduce(add, chunks)).tool_calls:
            on_calls(whole)
        elif blank:
            raise answers.empty(self.name)

    async def _ask(self, model: "BaseChatModel", messages: Messages, schema: type[T]) -> T:
        profile = providers.profile_of(model)
        if profile.needs_schema_in_prompt(model):
            messages = _with_schema(messages, schema)
        with self.free_tier.guarding():
            if profile.schema_arguments is None:
                return await self._ask_through_langchain(model, messages, schema)
            options = profile.call_arguments(model, self._settings)
            options |= profile.schema_arguments(answers.json_schema(schema))
            answer = await _without_streaming(model).ainvoke(messages, _UNSTREAMED, **options)
            return self._read(answer, schema)

    async def _ask_through_langchain(
        self, model: "BaseChatModel", messages: Messages, schema: type[T]
    ) -> T:
        how = providers.profile_of(model).structured_output_arguments
        try:
            structured = model.with_structured_output(schema, include_raw=True, **how)
        except NotImplementedError:
            answer = await model.ainvoke(_with_schema(messages, schema), _UNSTREAMED)
            return self._read(answer, schema)
        result: Any = await structured.ainvoke(messages, _UNSTREAMED)
        raw = result["raw"]
        called_tool = raw.tool_calls or raw.invalid_tool_calls
        if not called_tool and (raw.text.strip() or result["parsed"] is None):
            return self._read(raw, schema)
        self._count(raw)
        answers.check_ending(self.name, raw.response_metadata)
        return answers.check_shape(self.name, result["parsed"], schema)

    def _read(self, answer: "BaseMessage", schema: type[T]) -> T:
        self._count(answer)
        answers.check_ending(self.name, answer.response_metadata)
        return answers.parse(self.name, answer.text, schema)

    def _count(self, answer: "BaseMessage") -> None:
        if used := getattr(answer, "usage_metadata", None):
            written = used["output_tokens"]
            # The local engine has counted every token that it computed as read, these too.
            read = -written if self.is_local else used["input_tokens"]
            self._meter.add(read, written)
            usage.count(read, written)


def _without_streaming(model: "BaseChatModel") -> "BaseChatModel":
    """A copy whose `invoke` stays one plain request, even inside a graph that is streamed."""
    if inner := getattr(model, "bound", None):
        return model.model_copy(update={"bound": _without_streaming(inner)})
    return model.model_copy(update={"disable_streaming": True})


def _with_schema(messages: Messages, schema: type[BaseModel]) -> "list[BaseMessage]":
    from langchain_core.messages import SystemMessage, convert_to_messages

    shape = json.dumps(answers.json_schema(schema), ensure_ascii=False, separators=(",", ":"))
    instruction = _SCHEMA_PROMPT + shape
    rest = convert_to_messages(messages)
    # Many chat templates take only one system message.
    if rest and isinstance(rest[0], SystemMessage):
        instruction = f"{rest.pop(0).text}\n\n{instruction}"
    return [SystemMessage(instruction), *rest]
