"""Which models the settings ask for. Nothing here loads a model or a provider's package."""

from typing import TYPE_CHECKING

from najimi.models import local

if TYPE_CHECKING:
    from najimi.settings import Settings

GEMINI_CHAT = "gemini-3.5-flash-lite"
GEMINI_EMBEDDER = "gemini-embedding-2"

_ALIASES = {"google_genai": "gemini"}


def chat_name(settings: "Settings", asked: str | None = None) -> str:
    """The chat model as "provider:name". `asked` overrides the settings."""
    defaults = {"gemini": GEMINI_CHAT, "local": local.DEFAULT_CHAT}
    return _complete(asked or settings.model, defaults, settings)


def embedder_name(settings: "Settings", asked: str | None = None) -> str:
    """The embedder as "provider:name". `asked` overrides the settings."""
    defaults = {"gemini": GEMINI_EMBEDDER, "local": local.DEFAULT_EMBEDDER}
    return _complete(asked or settings.embeddings, defaults, settings)


def notice(name: str) -> str:
    """One line that tells the user which chat model is in use."""
    if name.startswith("local:"):
        return (
            f"Model: {name}, a small model on this machine. For better answers, set "
            "GOOGLE_API_KEY to use Gemini, or NAJIMI_MODEL=provider:name."
        )
    return f"Model: {name}."


def _complete(asked: str | None, defaults: dict[str, str], settings: "Settings") -> str:
    asked = (asked or "").strip() or ("gemini" if settings.gemini_api_key else "local")
    provider, _, name = asked.partition(":")
    provider = _ALIASES.get(provider.lower(), provider.lower())
    name = name or defaults.get(provider, "")
    # A malformed name is refused on first use, so that commands which need no model still run.
    return f"{provider}:{name}" if name else asked
