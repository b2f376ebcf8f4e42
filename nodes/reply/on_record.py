"""What a reply may state as done: actions that ran, and what the desk's own systems report.

Articles, lessons and the customer's words are never on record.
"""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from najimi.nodes.reply.claims import Claim, claims_in
from najimi.stores.queues.actions import Action
from najimi.text.figures import figures
from najimi.text.sentences import sentences
from najimi.text.spelling import pattern
from najimi.text.terms import terms

# Ways to name one act, so that a record supports its rewording and its translation.
_ACTS = [
    pattern(source)
    for source in (
        r"\bcancel|キャンセル|取り?消|解約",
        r"\b(?:refund|reimburs|back (?:on|in) your)|返金|払い?戻",
        r"\b(?:book|schedul|reserv|arrang)|予約|手配",
        r"\b(?:chang|updat|mov(?:e|ing)|reschedul)|変更|更新",
        r"\b(?:sen[dt]|ship|dispatch)|発送|出荷|送付|送り",
        r"\b(?:pass(?:ed|ing|\b)|escalat|forward|hand(?:ed|ing)|alert|notif|connect)"
        r"|引き?継|つなぎ|伝え|連絡",
    )
]
_NAMES_NO_ACT = pattern(
    r"process|complet|done|sort|start|initiat|issu|confirm|through|way|care|^set|^made"
    r"|完了|確定|手続|処理|受け?付"
)
_THING = pattern(r"\byour ((?:[a-z]+ ?){1,2})|(?<![㐀-鿿ァ-ヺー])([㐀-鿿ァ-ヺー]{2,}+)[をも]")
_ANY_THING = frozenset(terms("request message case issue problem report 件 依頼 手続 処理 内容"))
_HANDED_OVER = "Passed, and asked or told a colleague: let them know. 担当者に引き継ぎ、依頼"
LONGEST_STATUS = 3  # words


@dataclass(frozen=True)
class Deed:
    """The record of one thing that was done, or that the pack says will be."""

    what: str
    about: str = ""
    """More words for what it was done to. Empty if it may be anything."""
    is_promise: bool = False

    def supports(self, claim: Claim) -> bool:
        if self.is_promise and not claim.is_promise:
            return False
        if _NAMES_NO_ACT.search(claim.verb):
            same_act = _acts(claim.clause) <= _acts(self.what) and bool(
                self.about or _acts(claim.clause) & _acts(self.what)
            )
        else:
            same_act = bool(_acts(claim.verb) & _acts(self.what))
        same_verb = set(terms(claim.verb)) <= set(terms(self.what))
        return (same_act or same_verb) and self._is_about(claim.clause)

    def _is_about(self, clause: str) -> bool:
        if not self.about:
            return True
        record = f"{self.what} {self.about}"
        known = {*terms(record), *_ANY_THING}
        # Words of two languages cannot be compared.
        things = [en or ja for en, ja in _THING.findall(clause) if en or not record.isascii()]
        is_known = (known.intersection(terms(it)) or _acts(it) & _acts(record) for it in things)
        return _ids(clause) <= _ids(record) and (not things or any(is_known))


def false_claim(sentence: str, deeds: Iterable[Deed]) -> bool:
    on_record = list(deeds)
    return not all(any(it.supports(claim) for it in on_record) for claim in claims_in(sentence))


def of_actions(actions: Iterable[Action]) -> Iterator[Deed]:
    for action in actions:
        if action.status == "done":
            what = f"{action.tool} {action.done or ''}".replace("_", " ")
            yield Deed(what, f"{action.description} {action.arguments}")
        elif action.status in ("handed_over", "needs_approval"):
            yield Deed(_HANDED_OVER)


def of_the_packs_words(text: str) -> Iterator[Deed]:
    """What they state as done is done. The rest of them, questions apart, may be promised."""
    for sentence in sentences(text):
        yield from (Deed(it.clause, is_promise=it.is_promise) for it in claims_in(sentence))
        if not sentence.rstrip().endswith(("?", "？", "か。")):
            yield Deed(sentence, is_promise=True)


def of_a_tool(result: str) -> Iterator[Deed]:
    """A status such as "shipped" counts. A field's name, or a paragraph of policy, does not."""
    try:
        yield from _statuses(json.loads(result))
    except ValueError:
        return


def _statuses(value: object) -> Iterator[Deed]:
    if isinstance(value, str) and len(value.split()) <= LONGEST_STATUS:
        yield Deed(value.replace("_", " "))
    elif isinstance(value, list):
        for item in value:
            yield from _statuses(item)
    elif isinstance(value, dict):
        for name, item in value.items():
            yield from _statuses(name if item is True and name.endswith("ed") else item)


def _acts(text: str) -> set[int]:
    return {number for number, shape in enumerate(_ACTS) if shape.search(text)}


def _ids(text: str) -> set[str]:
    return {figure.value for figure in figures(text) if figure.kind == "id"}
