"""One way to talk to any chat model: stream a reply, or ask for a structured answer."""

import json
import threading
from collections.abc import AsyncGenerator, Callable, Generator, Sequence
from contextlib import aclosing, suppress
from functools import partial, reduce
from operator import add
from typing import TYPE_CHECKING, Any, TypeVar, cast

from pydantic import BaseModel

from najimi.concurrency import aside, finish, in_thread, is_blocking, iterated
from najimi.errors import InputError
from najimi.inputs import storable
from najimi.models import answers, deadline, providers, usage
from najimi.models.choice import chat_name
from najimi.models.failures import TransientError, loading
from najimi.models.interpreter import Answer, Question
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
        elif hasattr(model, "invoke") and hasattr(model, "stream"):
            self._model, self.name = model, providers.describe(model)
        else:
            raise InputError('The model must be a LangChain chat model or a "provider:name".')
        self.is_local = self.name.startswith("local:")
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
        return iterated(self.astream(messages, tools, on_calls))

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
        if self.is_local:
            with self.tracing.span(f"model.{type(question).__name__}", self.name):
                return await in_thread(question.in_steps, cast("LocalChatModel", self.model))
        return await question.in_one_call(self)

    def ask(self, messages: Messages, schema: type[T]) -> T:
        return finish(self.aask(messages, schema))

    async def aask(self, messages: Messages, schema: type[T]) -> T:
        """Return a whole answer in the shape of `schema`."""
        model = self.model
        ask = self._ask_gemini if _is_gemini(model) else self._ask_other
        with self.tracing.span(f"model.{schema.__name__}", self.name):
            return await deadline.call(
                self.name, self._timeout, partial(ask, model, messages, schema)
            )

    async def _pieces(
        self,
        model: "BaseChatModel",
        messages: Messages,
        tools: Sequence[type[BaseModel]],
        on_calls: OnCalls,
    ) -> AsyncGenerator[str]:
        metadata: dict[str, Any] = {}
        blank, chunks, runnable = True, [], cast(Any, model)
        if tools:
            with suppress(NotImplementedError):
                runnable = _with_tools(model, tools)
        async with aclosing(_chunks(runnable, messages, **self._options(model))) as arriving:
            async for chunk in arriving:
                chunks.append(chunk)
                metadata.update(it for it in chunk.response_metadata.items() if it[1])
                self._count(chunk)
                piece = storable(str(chunk.text))
                blank = blank and not piece.strip()
                yield piece
        answers.check_ending(self.name, metadata)
        # Summed whole, since Gemini needs its thought signatures back with the results.
        if on_calls and tools and chunks and (whole := reduce(add, chunks)).tool_calls:
            on_calls(whole)
        elif blank:
            raise answers.empty(self.name)
        # Gemini always says why it stopped, and its client does not notice when it has not.
        if _is_gemini(model) and not metadata.keys() & {"finish_reason", "status"}:
            raise TransientError(f"The connection to {self.name} broke.")

    async def _ask_gemini(self, model: "BaseChatModel", messages: Messages, schema: type[T]) -> T:
        from najimi.models import gemini

        # with_structured_output would lose either store=False or the finish reason.
        answer = await _invoke(
            gemini.without_streaming(model),
            messages,
            response_mime_type="application/json",
            response_json_schema=answers.json_schema(schema),
            **self._options(model),
        )
        return self._read(answer, schema)

    async def _ask_other(self, model: "BaseChatModel", messages: Messages, schema: type[T]) -> T:
        # Recent Claude models refuse the forced tool call that LangChain would make.
        is_claude = providers.is_instance(model, "langchain_anthropic", "ChatAnthropic")
        how: dict[str, Any] = {"method": "json_schema"} if is_claude else {}
        try:
            structured = model.with_structured_output(schema, include_raw=True, **how)
        except NotImplementedError:
            return self._read(await _invoke(model, _with_schema(messages, schema)), schema)
        if providers.is_instance(model, "langchain_ollama", "ChatOllama"):
            # Ollama holds the output to the schema, but never shows the schema to the model.
            messages = _with_schema(messages, schema)
        result = await _invoke(structured, messages)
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

    def _options(self, model: "BaseChatModel") -> dict[str, Any]:
        if not _is_gemini(model):
            return {}
        from najimi.models import gemini

        return gemini.call_options(model, self._settings)


def _can_await(model: object, method: str) -> bool:
    """By its class: a wrapper that forwards unknown names would have its own methods skipped."""
    return not is_blocking() and hasattr(type(model), method)


async def _invoke(model: Any, messages: Messages, **options: Any) -> Any:
    if _can_await(model, "ainvoke"):
        return await model.ainvoke(messages, _UNSTREAMED, **options)
    return await aside(model.invoke, messages, _UNSTREAMED, **options)


async def _chunks(model: Any, messages: Messages, **options: Any) -> AsyncGenerator[Any]:
    if _can_await(model, "astream"):
        async with aclosing(model.astream(messages, _UNSTREAMED, **options)) as chunks:
            async for chunk in chunks:
                yield chunk
        return
    blocking = iter(await aside(model.stream, messages, _UNSTREAMED, **options))
    try:
        while (chunk := await aside(lambda: next(blocking, None))) is not None:
            yield chunk
    finally:
        if isinstance(blocking, Generator):
            with suppress(ValueError):  # After a timeout it is still running, and is left behind.
                blocking.close()


def _is_gemini(model: "BaseChatModel") -> bool:
    # A model with arguments bound to it keeps the real one in `bound`.
    inner = getattr(model, "bound", model)
    return providers.is_instance(inner, "langchain_google_genai", "ChatGoogleGenerativeAI")


def _with_tools(model: "BaseChatModel", tools: Sequence[type[BaseModel]]) -> Any:
    if not _is_gemini(model):
        return model.bind_tools(tools)
    from najimi.models import gemini

    return gemini.with_call_ids(model).bind_tools([answers.tool_schema(it) for it in tools])


def _with_schema(messages: Messages, schema: type[BaseModel]) -> "list[BaseMessage]":
    from langchain_core.messages import SystemMessage, convert_to_messages

    shape = json.dumps(answers.json_schema(schema), ensure_ascii=False, separators=(",", ":"))
    instruction = _SCHEMA_PROMPT + shape
    rest = convert_to_messages(messages)
    # Many chat templates take only one system message.
    if rest and isinstance(rest[0], SystemMessage):
        instruction = f"{rest.pop(0).text}\n\n{instruction}"
    return [SystemMessage(instruction), *rest]
