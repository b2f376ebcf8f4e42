"""Keeps real customers' text off Gemini's free tier.

Only a refusal for quota shows that a key is free. That is noted in the data folder, so that a
restart sends nothing more.
"""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager

from najimi.errors import OutageError
from najimi.models.failures import FreeQuotaError, FreeTierError, calling
from najimi.settings import Settings

TERMS = "forbids personal data, and lets Google train on what it is sent"

_PROVIDERS = dict.fromkeys(("ChatGoogleGenerativeAI", "GoogleGenerativeAIEmbeddings"), "gemini")


class FreeTier:
    def __init__(self, name: str, settings: Settings) -> None:
        self._name, self._is_allowed = name, settings.allow_free_tier
        self._has_customers = settings.allow_free_tier is False
        provider = name.partition(":")[0]
        key = settings.gemini_api_key.get_secret_value() if settings.gemini_api_key else ""
        digest = hashlib.sha256(f"{_PROVIDERS.get(provider, provider)} {key}".encode()).hexdigest()
        self._note = settings.data_dir / f"free-tier-{digest[:12]}"

    def expect_customers(self) -> None:
        """From now on the text is real customers', and no longer that of somebody's trial."""
        self._has_customers = True

    def check(self) -> None:
        """Raise if real customers' text may not be sent."""
        if not self._is_allowed and self._note.exists():
            raise OutageError(
                f"{self._name} is on Gemini's free tier, which {TERMS}. So no customer's text is"
                f" sent to it. Turn on billing and delete {self._note}, or set"
                " NAJIMI_ALLOW_FREE_TIER=true if no customer is real."
            )

    @contextmanager
    def guarding(self) -> Iterator[None]:
        """Goes around each attempt at a call."""
        if self._has_customers:
            self.check()
        try:
            with calling(self._name):
                yield
        except (FreeTierError, FreeQuotaError):
            self._note.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._note.touch()
            if self._has_customers:
                self.check()
            raise
