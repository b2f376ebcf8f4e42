"""What code says about a case, since a small model cannot be trusted to word it."""

from datetime import datetime

from najimi.nodes.small_model.asking import SmallModel
from najimi.nodes.small_model.clauses import pieces
from najimi.nodes.small_model.kinds import kind_of
from najimi.nodes.state import State, in_window, sent_at
from najimi.stores.case_records import Case, Entry
from najimi.text.language import Language
from najimi.text.length import clip

PROMISED = {
    "en": 'On {day}, {who} promised: "{words}"',
    "ja": "{day}に{who}が「{words}」とお約束しています。",
}
WE = {"en": "we", "ja": "私ども"}
OVERDUE = {
    "en": " That was due by {due}, and I have no record that it was done. I am sorry.",
    "ja": "期限の{due}を過ぎていますが、完了の記録がありません。申し訳ございません。",
}
DUE = {"en": " That is due by {due}.", "ja": "期限は{due}です。"}
LAST_TIME = {
    "en": 'I am sorry that it is back. Last time, this solved it: "{words}" Let us start there.',
    "ja": "申し訳ございません。前回は「{words}」で解決しました。そこから確認しましょう。",
}
NO_USE = {
    "en": ' This did not help then: "{words}"',
    "ja": "なお、「{words}」は効果がありませんでした。",
}
CLOSE_FROM = 0.25
LONGEST_QUOTE = 200
MOST_SENTENCES = 3


def said_by_code(model: SmallModel, state: State, language: Language) -> str:
    """A small model told of a promise makes a new one, so for it code says what is on record."""
    best = state["cases"][0] if state["cases"] else None
    if best is None or best.score < CLOSE_FROM or state["request"]:
        return ""
    words = _promise(best.case, sent_at(state), language) or _last_fix(best.case, language)
    is_fresh = in_window(state).isdisjoint(best.case.source_ids)
    if not (words and is_fresh) or any(words in it.text for it in state["messages"]):
        return ""
    wanted = ("problem", "failed", "asks") if best.case.open_promises else ("problem", "failed")
    roles = (kind_of(model, it).roles for it in pieces(state["incoming"]["text"])[:MOST_SENTENCES])
    return words if any(sum(it[role] for role in wanted) >= 0.5 for it in roles) else ""


def _promise(case: Case, at: datetime, language: Language) -> str:
    if not case.open_promises:
        return ""
    it = max(case.open_promises, key=lambda it: (it.overdue(at), it.moment))
    who = clip(it.speaker or WE[language], 40)
    said = PROMISED[language].format(day=it.at.date(), who=who, words=clip(it.text, LONGEST_QUOTE))
    if it.due is None:
        return said
    return said + (OVERDUE if it.overdue(at) else DUE)[language].format(due=it.due)


def _last_fix(case: Case, language: Language) -> str:
    if not isinstance(fix := case.last_fix, Entry):
        return ""
    failed = [it for it in case.entries if it.result == "failed"][-1:]
    parts = [(LAST_TIME, fix), *((NO_USE, it) for it in failed)]
    return "".join(it[language].format(words=clip(said.text, LONGEST_QUOTE)) for it, said in parts)
