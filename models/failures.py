"""Turns a provider's exception into a ModelError that names the cause.

These messages are logged, and providers echo requests in their own. So a provider's words are
read to find the cause, but never passed on.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import ValidationError

from najimi.errors import ModelError, NajimiError, OutageError

_EXTRAS = {"local", "ollama"}
_RETRY_DELAY = re.compile(r"""retryDelay['"]:\s*['"](\d+(?:\.\d+)?)s""")
_BAD_KEY = re.compile(r"API_KEY_INVALID|API key (not valid|expired)")
_FREE_TIER = re.compile("-FreeTier|_free_tier_")
_NO_CREDIT = re.compile("insufficient_quota|billing_hard_limit_reached|credit balance is too low")
_BROKEN = (
    "ConnectionReset|RemoteProtocol|ReadError|IncompleteStream|ServerDisconnected|ClientPayload"
)
_NOT_IN_THIS_REGION = re.compile("location is not supported|not available in your (country|region)")


class TransientError(OutageError):
    """A failure that another attempt may get past, after `delay` seconds if that is known."""

    def __init__(self, message: str, delay: float | None = None) -> None:
        super().__init__(message)
        self.delay = delay


class FreeTierError(TransientError):
    """Gemini's free tier allows so few calls a minute that waiting is the normal way to use it."""


class FreeQuotaError(OutageError):
    """A quota of Gemini's free tier that no short wait brings back."""


@contextmanager
def loading(name: str) -> Iterator[None]:
    """Explain a failure to build a model. No customer's text is in play yet, so say it all."""
    try:
        yield
    except NajimiError:
        raise
    except ImportError as error:
        raise _missing_package(name, error) from error
    except ValidationError as error:
        # Its full text shows the constructor's arguments, the key among them.
        raise ModelError(f"Cannot load {name}: {error.errors()[0]['msg']}") from None
    except Exception as error:
        reason = str(error).strip().partition("\n")[0] or type(error).__name__
        raise ModelError(f"Cannot load {name}: {reason}") from error


@contextmanager
def calling(name: str) -> Iterator[None]:
    """Explain a failed call. The original is cut off, so that no traceback shows it either."""
    try:
        yield
    except NajimiError:
        raise
    except Exception as error:
        raise _explain(name, error) from None


def timed_out(name: str) -> ModelError:
    return OutageError(f"{name} did not answer in time. NAJIMI_MODEL_TIMEOUT sets the limit.")


def _explain(name: str, error: Exception) -> ModelError:
    if isinstance(error, ImportError):
        return _missing_package(name, error)
    causes = _causes(error)
    # Matching on class names covers every provider's package without importing any.
    kinds = " ".join(kind.__name__ for cause in causes for kind in type(cause).__mro__)
    status = next(filter(None, map(_status, causes)), 0)
    provider, _, model = name.partition(":")

    said = " ".join(f"{cause} {getattr(cause, 'code', '')}" for cause in causes)
    is_free = status == 429 and _FREE_TIER.search(said)
    if status == 429 and "PerDay" in said:
        outage = FreeQuotaError if is_free else OutageError
        return outage(f"{name} has used up its quota for today. Wait, or turn on billing.")
    if is_free:
        return FreeTierError(f"{name} is over the free tier's rate limit.", _retry_delay(causes))
    if status == 402 or (status in (400, 429) and _NO_CREDIT.search(said)):
        return OutageError(f"{name} asks for payment. Check the account's billing and credit.")
    if status in (400, 403) and _NOT_IN_THIS_REGION.search(said):
        return OutageError(f"{name} is not offered in this region, or not without billing.")
    if status == 429 or "RateLimit" in kinds:
        delay = _retry_delay(causes)
        advice = f" It asks for a wait of {delay:g} s." if delay else ""
        return TransientError(f"{name} is over its rate limit or quota.{advice}", delay)
    if status in (401, 403) or "Authentication" in kinds or _BAD_KEY.search(str(error)):
        advice = " Check GOOGLE_API_KEY or GEMINI_API_KEY." if provider == "gemini" else ""
        return OutageError(f"{name} refused the API key.{advice}")
    if status == 404 or "ModelNotFound" in kinds:
        advice = f"Run `ollama pull {model}`." if provider == "ollama" else "Check the name."
        return OutageError(f"{name} is not a model that its provider knows. {advice}")
    if "ContextOverflow" in kinds:
        return ModelError(f"The prompt is too long for {name}.")
    if "Refusal" in kinds or "ContentFilter" in kinds:
        return ModelError(f"{name} blocked the request or its answer.")
    if "LengthFinishReason" in kinds:
        return ModelError(f"{name} was cut off by its length limit.")
    if status >= 500 or status == 408:
        return TransientError(f"{name} is unavailable (HTTP {status}).", _retry_delay(causes))
    if status:
        return ModelError(f"{name} rejected the request (HTTP {status}).")
    if "Timeout" in kinds:
        return timed_out(name)
    if re.search(_BROKEN, kinds):
        return TransientError(f"The connection to {name} broke.")
    if re.search(r"Connect(ion)?Error", kinds):
        advice = (
            "Is its server running? Start it with `ollama serve`."
            if provider == "ollama"
            else "Check the network, and that its server is running."
        )
        return OutageError(f"Cannot reach {name}. {advice}")
    return ModelError(f"{name} failed with {type(error).__name__}.")


def _missing_package(name: str, error: ImportError) -> ModelError:
    provider = name.partition(":")[0]
    if provider in _EXTRAS:
        return ModelError(f"{name} needs the {provider} extra: pip install 'najimi[{provider}]'")
    if advice := re.search(r"pip install [\w\[\] .-]*[\w\]]", str(error)):
        return ModelError(f"{name} needs a package that is not installed: {advice[0]}")
    return ModelError(f"{name} needs a package that is not installed: {error.name or error}")


def _causes(error: BaseException) -> list[BaseException]:
    causes = [error]
    while (cause := causes[-1].__cause__) and cause not in causes:
        causes.append(cause)
    return causes


def _status(error: BaseException) -> int | None:
    for holder in (error, getattr(error, "response", None)):
        for attribute in ("status_code", "code"):
            value = getattr(holder, attribute, None)
            if isinstance(value, int) and 400 <= value < 600:
                return value
    return None


def _retry_delay(causes: list[BaseException]) -> float | None:
    """The wait a provider asks for: Gemini's retryDelay, or a Retry-After header in seconds."""
    for cause in causes:
        if found := _RETRY_DELAY.search(str(cause)):
            return float(found[1])
        headers = getattr(getattr(cause, "response", None), "headers", None) or {}
        if re.fullmatch(r"\d+(\.\d+)?", seconds := str(headers.get("retry-after"))):
            return float(seconds)
    return None
