"""Reads LoCoMo, LongMemEval, JSQuAD and BEAM, as their authors publish them."""

import gzip
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from najimi.errors import InputError

LOCOMO_CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}


@dataclass(frozen=True)
class Question:
    text: str
    answer: str
    kind: str
    evidence: frozenset[str]
    """The ids of the messages, or for LongMemEval the threads, that hold the answer."""
    at: datetime | None = None


@dataclass(frozen=True)
class History:
    """What one customer said, and the questions that are asked about it."""

    name: str
    messages: list[dict[str, Any]] = field(repr=False)
    questions: list[Question] = field(repr=False)


def load(name: str, path: Path) -> list[History]:
    """`path` is the file, or a folder that has it, or has a folder of the set's name."""
    readers: dict[str, Callable[[Any], Iterator[History]]] = {
        "locomo": _locomo,
        "longmemeval": _longmemeval,
        "jsquad": _jsquad,
    }
    path = path / name if (path / name).is_dir() else path
    if path.is_dir() and name != "beam" and len(files := sorted(path.glob("*.json*"))) == 1:
        path = files[0]
    try:
        every = _beam(path) if name == "beam" else readers[name](_read(path))
        histories = [history for history in every if history.questions]
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from None
    except (AttributeError, EOFError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} is not in {name}'s format ({type(error).__name__}).") from None
    if not histories:
        raise InputError(f"{path} holds no questions.")
    return histories


def _read(path: Path) -> Any:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
        lines = ".jsonl" in path.suffixes
        return [json.loads(it) for it in file if it.strip()] if lines else json.load(file)


def _locomo(data: Any) -> Iterator[History]:
    for number, sample in enumerate(data):
        talk, messages = sample["conversation"], []
        for session in filter(re.compile(r"session_\d+").fullmatch, talk):
            start = _time(talk[f"{session}_date_time"], "%I:%M %p on %d %B, %Y")
            messages += [
                {
                    "id": turn["dia_id"],
                    "role": "user",
                    "speaker": turn["speaker"],
                    "content": f"{turn['text']} {turn.get('blip_caption', '')}",
                    "thread": session,
                    "at": start + timedelta(seconds=position),
                }
                for position, turn in enumerate(talk[session])
            ]
        questions = [
            Question(qa["question"], str(qa["answer"]), LOCOMO_CATEGORIES[qa["category"]], evidence)
            for qa in sample["qa"]
            if qa["category"] in LOCOMO_CATEGORIES
            and (evidence := frozenset(re.findall(r"D\d+:\d+", " ".join(qa["evidence"]))))
        ]
        yield History(sample.get("sample_id", str(number)), messages, questions)


def _longmemeval(data: Any) -> Iterator[History]:
    for item in data:
        if item["question_id"].endswith("_abs"):
            continue
        sessions = zip(
            *(item[f"haystack_{key}"] for key in ("session_ids", "dates", "sessions")), strict=True
        )
        messages = [
            {
                **turn,
                "id": f"{number}:{position}",
                "thread": thread,
                "at": _time(date, "%Y/%m/%d (%a) %H:%M") + timedelta(seconds=position),
            }
            for number, (thread, date, turns) in enumerate(sessions)
            for position, turn in enumerate(turns)
        ]
        question = Question(
            item["question"],
            str(item["answer"]),
            item["question_type"],
            frozenset(item["answer_session_ids"]),
            _time(item["question_date"], "%Y/%m/%d (%a) %H:%M"),
        )
        yield History(item["question_id"], messages, [question])


def _jsquad(data: Any) -> Iterator[History]:
    paragraphs = [it for article in data["data"] for it in article["paragraphs"]]
    yield History(
        "jsquad",
        [
            {"id": str(n), "role": "user", "content": it["context"]}
            for n, it in enumerate(paragraphs)
        ],
        [
            Question(qa["question"], qa["answers"][0]["text"], "all", frozenset([str(number)]))
            for number, paragraph in enumerate(paragraphs)
            for qa in paragraph["qas"]
        ],
    )


def _beam(folder: Path) -> Iterator[History]:
    """Of the folder with all the sizes, only 100K. For others, name a size's or a chat's."""
    folder = folder / "100K" if (folder / "100K").is_dir() else folder
    for path in sorted(folder.rglob("chat.json*"), key=lambda it: (len(str(it)), it)):
        messages: list[dict[str, Any]] = []
        day = datetime(2024, 1, 1, tzinfo=UTC)
        for number, batch in enumerate(_read(path)):
            for it in (message for turn in batch["turns"] for message in turn):
                day = _time(it["time_anchor"], "%B-%d-%Y") if it.get("time_anchor") else day
                messages.append(
                    {
                        "id": str(it["id"]),
                        "role": it["role"],
                        "content": it["content"].partition("->->")[0],
                        "thread": str(number),
                        "at": day + timedelta(seconds=len(messages)),
                    }
                )
        asked = [_read(it) for it in path.parent.rglob("probing_questions.json*")]
        questions = [
            Question(it["question"], str(it.get("answer", "")), kind, evidence, messages[-1]["at"])
            for by_kind in asked
            for kind, each in by_kind.items()
            for it in each
            if (evidence := frozenset(_ids_in(it.get("source_chat_ids") or [])))
        ]
        yield History(path.parent.name, messages, questions)


def _ids_in(given: Any) -> list[str]:
    if isinstance(given, dict | list):
        inner = given.values() if isinstance(given, dict) else given
        return [key for it in inner for key in _ids_in(it)]
    return [str(given)]


def _time(text: str, layout: str) -> datetime:
    return datetime.strptime(text, layout).replace(tzinfo=UTC)
