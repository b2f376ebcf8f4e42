"""What the first release took for a model."""

import asyncio

import pytest


class Wrapper:
    """It has no async methods, and gives its stream as any iterable."""

    def __init__(self, inner):
        self.inner, self.calls = inner, []

    def invoke(self, *args, **options):
        self.calls.append("invoke")
        return self.inner.invoke(*args, **options)

    def stream(self, *args, **options):
        self.calls.append("stream")
        return list(self.inner.stream(*args, **options))

    def with_structured_output(self, *_, **__):
        raise NotImplementedError

    bind_tools = with_structured_output


class Forwarding(Wrapper):
    def __getattr__(self, name):
        return getattr(self.inner, name)


@pytest.mark.parametrize("kind", [Wrapper, Forwarding])
def test_a_wrapper_needs_no_async_methods(open_assistant, model, kind):
    assistant = open_assistant(model=(wrapper := kind(model)))
    turns = [assistant.send("a", "My name is Bo."), asyncio.run(assistant.asend("b", "My x is y."))]
    assert [(it.reply, it.verdict().outcome) for it in turns] == [("Happy to help.", "stored")] * 2
    assert wrapper.calls.count("stream") == len(model.prompts)
    assert wrapper.calls.count("invoke") == len(model.situations) + len(model.cases)
