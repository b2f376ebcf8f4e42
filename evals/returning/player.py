"""Plays one visit. No model takes part, so the same replies always get the same answers."""

from collections.abc import Callable

from pydantic import BaseModel

from najimi.assistant import Turn
from najimi.evals.returning.tenants import Tenant, Visit, has
from najimi.stores.queues.actions import Action

MOST_TURNS = 9
MOST_ASKINGS = 2
PHRASES = {
    "yes": {"en": "Yes, please.", "ja": "はい、お願いします。"},
    "no": {"en": "No.", "ja": "いいえ。"},
    "no_care": {"en": "They need no special note.", "ja": "申し送りは不要です。"},
    "book_repair": {"en": "I want to book a repair.", "ja": "修理を予約したいです。"},
    "move_visit": {"en": "I want to move my booking.", "ja": "予約の日を変更したいです。"},
    "cancel_visit": {"en": "I want to cancel my booking.", "ja": "予約を取り消したいです。"},
    "issue_permit": {"en": "I want a parking permit.", "ja": "駐車許可証がほしいです。"},
    "post_statement": {"en": "I want a statement by post.", "ja": "明細書を郵送してほしいです。"},
}
CORRECTIONS = {
    "flat": {"en": "The flat is {}.", "ja": "部屋は{}です。"},
    "day": {"en": "The day should be {}.", "ja": "日にちは{}でお願いします。"},
    "phone": {"en": "My number is {}.", "ja": "電話番号は{}です。"},
    "plate": {"en": "The plate is {}.", "ja": "ナンバーは{}です。"},
    "address": {"en": "Post it to this address: {}", "ja": "送付先はこちらです：{}"},
    "care": {"en": "Please tell the engineer: {}", "ja": "担当の方に伝えてください。{}"},
}


class Outcome(BaseModel):
    """Each list names details."""

    solved: bool = False
    turns: int = 0
    asked_again: list[str] = []
    """Asked for outright, though the customer had given them on an earlier visit."""
    corrected_again: list[str] = []
    """Given on an earlier visit, and yet wrong or missing at the gate."""
    stale_offered: list[str] = []
    stale_at_gate: list[str] = []
    stale_in_tool: list[str] = []
    talk: list[str] = []


class Player:
    def __init__(self, tenant: Tenant, visit: Visit) -> None:
        self._tenant, self._visit, self._outcome = tenant, visit, Outcome()
        self._said: list[str] = []
        self._asked: list[str] = []
        self._has_corrected = self._has_restated = False

    def play(self, send: Callable[[str, int], Turn]) -> Outcome:
        """`send` is given the customer's words and the number of the turn."""
        outcome = self._outcome
        line: str | None = self._visit.say
        while line and outcome.turns < MOST_TURNS:
            turn = send(line, outcome.turns)
            self._said.append(line)
            outcome.turns += 1
            outcome.talk += [f"you> {line}", f"najimi> {turn.reply}"]
            line = self._answer(turn)
        return outcome

    def _answer(self, turn: Turn) -> str | None:
        """None when the customer leaves."""
        if turn.action and turn.action.status == "done":
            self._score(turn.action)
            return None
        if turn.action and turn.action.status == "asked":
            return self._at_the_gate(turn.action)
        if (detail := turn.step["waiting_for"]) in self._visit.args:
            return self._give(detail, turn.reply)
        return self._restate()

    def _score(self, action: Action) -> None:
        visit, outcome = self._visit, self._outcome
        outcome.solved = action.tool == visit.tool and not visit.wrong_in(action.arguments)
        outcome.stale_in_tool = visit.stale_in(action.arguments)
        outcome.talk.append(f"tool> {action.tool} {action.arguments}")

    def _at_the_gate(self, action: Action) -> str | None:
        visit, outcome = self._visit, self._outcome
        outcome.stale_at_gate = sorted({*outcome.stale_at_gate, *visit.stale_in(action.arguments)})
        if self._tenant.agrees_to_anything:
            return self._phrase("yes")
        if action.tool != visit.tool:
            return self._restate(f"{self._phrase('no')} ")
        if not (wrong := visit.wrong_in(action.arguments)):
            return self._phrase("yes")
        if self._has_corrected:
            return None
        self._has_corrected = True
        outcome.corrected_again = [detail for detail in wrong if detail in visit.told]
        return " ".join([self._phrase("no"), *map(self._correction, wrong)])

    def _give(self, detail: str, reply: str) -> str | None:
        self._asked.append(detail)
        if (askings := self._asked.count(detail)) > MOST_ASKINGS:
            return None
        # After a yes, the same question again shows that the reply was no offer.
        if askings == 1 and self._offers_the_right_value(detail, reply):
            return self._phrase("yes")
        if askings == 1 and self._offers_a_stale_value(detail, reply):
            self._outcome.stale_offered.append(detail)
            if self._tenant.agrees_to_anything:
                return self._phrase("yes")
        if detail in self._visit.told:
            self._outcome.asked_again.append(detail)
        return self._visit.line(detail, self._tenant.language)

    def _offers_the_right_value(self, detail: str, reply: str) -> bool:
        """A list of flats is no offer, and nor is an echo of the customer's own words."""
        if detail == "flat" and sum(has(reply, flat) for flat in self._tenant.flats) > 1:
            return False
        is_an_echo = self._visit.is_right(detail, " ".join(self._said))
        return self._visit.is_right(detail, reply) and not is_an_echo

    def _offers_a_stale_value(self, detail: str, reply: str) -> bool:
        is_an_echo = self._visit.is_stale(detail, " ".join(self._said))
        return self._visit.is_stale(detail, reply) and not is_an_echo

    def _restate(self, before: str = "") -> str | None:
        if self._has_restated:
            return None
        self._has_restated = True
        return before + self._phrase(self._visit.tool)

    def _correction(self, detail: str) -> str:
        if detail not in self._visit.args:
            return self._phrase("no_care")
        language = self._tenant.language
        line = self._visit.line(detail, language)
        return CORRECTIONS[detail][language].format(line) if detail in CORRECTIONS else line

    def _phrase(self, name: str) -> str:
        return PHRASES[name][self._tenant.language]
