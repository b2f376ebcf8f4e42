"""What of an export its own customer may have. Whatever is not listed here stays with the team."""

from collections.abc import Mapping
from typing import Any

Listed = Mapping[str, "Listed | None"]
"""The keys that are given. Under each is what is given of its value, or None for all of it."""


def _keys(names: str, **nested: Listed) -> Listed:
    return {**dict.fromkeys(names.split()), **nested}


_RECORD = "id customer text at learned_at event_day expires_at"
_SAID = "kind text by speaker message_id thread at learned_at place"
_FOR_THE_CUSTOMER = _keys(
    "najimi_export customer timezone own_timezone",
    facts=_keys(
        f"{_RECORD} about slot many value confidence valid_from valid_to pinned",
        doubt=_keys("target_id ends_target question"),
        sources=_keys(
            "kind id quote at effective_at learned_at confidence origin thread replaced_by"
        ),
    ),
    episodes=_keys(f"{_RECORD} topic outcome details thread message_ids"),
    cases=_keys(
        f"{_RECORD} status subject",
        entries=_keys(f"{_SAID} id due result"),
        marks=_keys(f"{_SAID} entry_id"),
    ),
    messages=_keys(
        f"{_RECORD} source_id role speaker thread utc_offset verbatim reply_to attachment"
    ),
    verdicts=_keys("message_id outcome due_at", changes=_keys("action fact_id slot value quote")),
    # A window may hold tools' results, and all that was said is in `messages`.
    threads=_keys("name used_at in_studio", short_term=_keys("summary language off_the_record")),
    actions=_keys("id customer thread message_id at status description"),
    attachments=_keys("media_type content"),
)


def for_the_customer(export: Mapping[str, Any]) -> dict[str, Any]:
    # A hand-over has no tool, and its description is a brief for the operator.
    actions = [it if it["tool"] else it | {"description": ""} for it in export["actions"]]
    return dict(_only({**export, "actions": actions}, _FOR_THE_CUSTOMER), notes=[])


def _only(value: Any, listed: Listed | None) -> Any:
    if listed is None or value is None:
        return value
    if isinstance(value, list):
        return [_only(item, listed) for item in value]
    return {name: _only(value[name], inner) for name, inner in listed.items() if name in value}
