"""JMultiWOZ's travel desk. It has no schema file, so the tune part's calls stand in for one."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from pydantic import BaseModel, Field

from najimi.evals.quality.conversations.desks import DeskSpec, DetailSpec, WorkflowSpec
from najimi.evals.quality.conversations.sampling import Part, part_of
from najimi.evals.quality.conversations.sets.files import find, read_json_lines
from najimi.evals.quality.conversations.sets.openings import Opening, with_examples
from najimi.evals.quality.conversations.values import Expected, infer_type

# Written from the names of the tools and their arguments.
DESCRIPTIONS = {
    "Booking_hotel": "宿泊施設を予約する",
    "Booking_restaurant": "飲食店を予約する",
    "Booking_taxi": "タクシーを予約する",
    "Search_attraction": "観光名所を探す",
    "Search_hotel": "宿泊施設を探す",
    "Search_restaurant": "飲食店を探す",
    "Search_shopping": "買い物ができる店を探す",
    "Search_taxi": "タクシー会社を探す",
    "Search_weather": "天気を調べる",
    "area": "市内の区や地区",
    "arrivalpoint": "タクシーの行き先",
    "cashless": "キャッシュレス決済への対応",
    "city": "旅行先の都市",
    "day": "日付の日",
    "departurepoint": "タクシーの乗車場所",
    "genre": "施設のジャンル",
    "hour": "時刻の時",
    "jumbo": "ジャンボタクシーへの対応",
    "minute": "時刻の分",
    "month": "日付の月",
    "name": "施設や会社の名前",
    "parking": "駐車場の有無",
    "people": "人数",
    "pricerange": "価格帯",
    "station": "最寄り駅",
    "stay": "宿泊数",
    "wifi": "Wi-Fiの有無",
    "withrestaurant": "館内レストランの有無",
}
CATEGORICAL = {
    "cashless",
    "city",
    "genre",
    "jumbo",
    "parking",
    "pricerange",
    "wifi",
    "withrestaurant",
}


class Call(BaseModel):
    name: str
    arguments: dict[str, str | int]


class Message(BaseModel):
    content: str
    calls: list[Call] = []


class Dialogue(BaseModel):
    id: str
    messages: list[Message] = Field(min_length=1)


def openings(data: Path, part: Part) -> list[Opening]:
    """Only a first message with one call: a later call draws on the messages before it too."""
    paths = find(data, "jmultiwoz/*.jsonl*")
    dialogues = [it for path in paths for it in read_json_lines(path, Dialogue)]
    tuned = (it for it in dialogues if part_of(it.id) == "tune")
    desk = _desk(call for it in tuned for message in it.messages for call in message.calls)
    found = []
    for dialogue in dialogues:
        if len((first := dialogue.messages[0]).calls) == 1:
            (call,) = first.calls
            details = {name: Expected(str(it), str(it)) for name, it in call.arguments.items()}
            found.append(Opening(dialogue.id, first.content, desk, call.name, details))
    return with_examples(desk, found, part)


def _desk(calls: Iterable[Call]) -> DeskSpec:
    arguments, values = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
    for call in calls:
        arguments[call.name].update(call.arguments)
        for name, value in call.arguments.items():
            values[name].add(str(value))

    def detail(name: str) -> DetailSpec:
        choices = tuple(sorted(values[name])) if name in CATEGORICAL else ()
        description = DESCRIPTIONS.get(name, name)
        return DetailSpec(name, description, infer_type(values[name]), choices, optional=True)

    workflows = (
        WorkflowSpec(tool, DESCRIPTIONS.get(tool, tool), details=tuple(map(detail, sorted(names))))
        for tool, names in sorted(arguments.items())
    )
    return DeskSpec("travel", tuple(workflows))
