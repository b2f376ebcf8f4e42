"""Outside the pack's `hours`, a customer who waits for a person hears when to expect one."""

from datetime import UTC, datetime

from najimi.nodes import Services
from najimi.packs.wording import Wording
from najimi.stores.db.ledger import Reader
from najimi.stores.layers import transcript
from najimi.stores.queues.actions import Priority
from najimi.text.language import Language

AWAY = Wording(
    en="Our team is away at the moment, and is back on {day:date} at {time} ({zone}).",
    ja="ただいま対応時間外です。担当者の対応は{day:date} {time}（{zone}）からとなります。",
)
# Somebody may be on call for these, so it does not tell the customer to wait.
AWAY_BUT_URGENT = Wording(
    en="It is marked as urgent. Our team's usual hours start again"
    " on {day:date} at {time} ({zone}).",
    ja="緊急のご用件として扱います。なお、通常の対応時間は{day:date} {time}（{zone}）からです。",
)


def next_opening(services: Services, at: datetime) -> datetime:
    """`at` itself, if people are answering then."""
    hours = services.pack.hours
    return hours.next_opening(at.astimezone(services.settings.timezone)) if hours else at


def with_when_to_expect(
    said: str,
    services: Services,
    reader: Reader,
    at: datetime,
    language: Language,
    priority: Priority,
) -> str:
    """The time is given in the customer's zone, if that is known."""
    opens = next_opening(services, at).astimezone(UTC)
    if opens <= at:
        return said
    opens = transcript.localiser(reader, services.settings.timezone)(opens)
    wording = AWAY_BUT_URGENT if priority == "urgent" else AWAY
    zone = name if (name := f"{opens:%Z}").isalpha() else f"UTC{opens.isoformat()[-6:]}"
    when = {"day": opens.date(), "time": f"{opens.hour}:{opens:%M}", "zone": zone}
    return f"{said}{'' if language == 'ja' else ' '}{wording.render(when, language)}"


def without_when_to_expect(said: str) -> str:
    for template in (AWAY.en, AWAY.ja):
        said = said.partition(str(template).partition("{")[0])[0]
    return said.rstrip()
