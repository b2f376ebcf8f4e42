"""OpenTelemetry spans. They have names, times and counts, and never anything that was said."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from typing import TYPE_CHECKING

from najimi.errors import InputError

if TYPE_CHECKING:
    from opentelemetry.trace import Tracer

Annotate = Callable[[str, int], object]


class Tracing:
    def __init__(self, on: bool) -> None:
        self._tracer = _tracer() if on else None

    @contextmanager
    def span(
        self,
        name: str,
        model: str | None = None,
        *,
        has_children: bool = True,
        expected: tuple[type[Exception], ...] = (),
    ) -> Iterator[Annotate]:
        """A generator's span can have no children: its caller runs between the pieces."""
        if self._tracer is None:
            yield lambda *_: None
            return
        from opentelemetry.trace import StatusCode, use_span

        known = {"gen_ai.request.model": model} if model else {}
        span = self._tracer.start_span(name, attributes=known)
        # An exception's own message may quote the customer.
        current = use_span(span, record_exception=False, set_status_on_exception=False)
        try:
            with current if has_children else nullcontext():
                yield span.set_attribute
        except Exception as error:
            if not isinstance(error, expected):
                span.set_attribute("error.type", type(error).__name__)
                span.set_status(StatusCode.ERROR)
            raise
        finally:
            span.end()


@cache
def _tracer() -> "Tracer":
    """Not the global provider, through which other libraries' spans, text and all, would go too."""
    try:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    except ImportError:
        raise InputError('traces needs the `traces` extra: pip install ".[traces]".') from None
    from opentelemetry.sdk.resources import OTELResourceDetector, Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    named = Resource.create({"service.name": "najimi"}).merge(OTELResourceDetector().detect())
    provider = TracerProvider(resource=named)
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    return provider.get_tracer("najimi")
