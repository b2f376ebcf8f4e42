"""Whether one name for a subject is short for another. In doubt it is not: two names for one
person cost a link, but one name for two people gives one of them the other's illness.
"""

import re

from najimi.text.folding import fold
from najimi.text.language import JAPANESE

_IS_JAPANESE = re.compile(f"[{JAPANESE}]")
_PERSON = re.compile(
    "wife|husband|spouse|partner|fianc[eé]e?|(?:girl|boy)?friend|aunt|uncle|niece|nephew|cousin"
    "|(?:grand|step|god)?(?:mother|father|mum|mom|dad|parent|son|daughter|child|kid)s?"
    "|(?:step)?(?:sister|brother)s?|grandma|grandpa|children|boss|colleague|neighbou?r|teacher"
    "|[おご]?[義実祖叔伯]{0,2}(?:[母父妻夫兄姉弟妹娘孫甥姪嫁婿奥]|両?親|息?子|子供|子ども|[長次三][男女]"
    "|ばあ|じい|おば|おじ|いとこ|主人|旦那|家内|家族|彼氏|彼女|恋人|友人|友達|親友|上司|同僚|先生)"
    "(?:さん|ちゃん|さま|様|たち)?"
)
_SAME_RELATION = re.compile(
    r"(?:old|young|eld)(?:er|est)|young|little|big|baby|teenage|elderly|twin|best|\A\S+-old"
    r"|[上下]|\A\d+[歳才]|[小中大]学生|高校生|高齢"
)
_FORMER = re.compile("ex|former|previous|old|late|以?前|元|昔")
_MAKES_ANOTHER_RELATION = ("in law", "to be")
_PREPOSITIONS = ("in", "at", "on", "from", "for", "with")


def is_short_for(short: str, full: str) -> bool:
    """ "Hana" for "daughter Hana", but not for "Hana's teacher", nor "wife" for "ex wife"."""
    if not (short.strip() and full.strip()):
        return False
    if fold(short) == fold(full):
        return True
    if _IS_JAPANESE.search(full):
        return _in_japanese(fold(short), fold(full))
    return _in_english(short, full)


def _in_english(short: str, full: str) -> bool:
    (its_owner, wanted), (owner, written) = _owner_and_words(short), _owner_and_words(full)
    words, wanted = [*map(fold, written)], [*map(fold, wanted)]
    if not (wanted and {*wanted} <= {*words}):
        return False
    if its_owner and not is_short_for(its_owner, owner):
        return False
    person = next(filter(_PERSON.fullmatch, wanted), None)
    at = words.index(person or wanted[0])
    before, after = ([it for it in side if it not in wanted] for side in (words[:at], words[at:]))
    if not person and written[at][0].isupper():
        # A name is enough, unless it only says where: "school in Kobe".
        return {*before[-1:]}.isdisjoint(_PREPOSITIONS)
    if owner and not its_owner:
        return False
    if person:
        is_another = " ".join(after[:2]) in _MAKES_ANOTHER_RELATION
        return not is_another and all(map(_SAME_RELATION.fullmatch, before))
    # A dog walker is no dog.
    runs_on = after and written[words.index(after[0])].islower() and after[0] not in _PREPOSITIONS
    return not runs_on and not any(map(_FORMER.fullmatch, before[-1:]))


def _owner_and_words(mention: str) -> tuple[str, list[str]]:
    """The owner is the wife both in "wife's mother" and in "mother of my wife"."""
    owner, _, own = mention.replace("’", "'").replace("s' ", "s's ").rpartition("'s ")
    if not owner:
        own, _, owner = own.partition(" of ")
    return owner, own.replace(",", "").split()


def _in_japanese(short: str, full: str) -> bool:
    """の joins a relation to a name in 娘の花, and one person to another in 妻の母."""
    if not full.endswith((f"の{short}", f" {short}")):
        return False
    before = full[: -len(short) - 1]
    if _PERSON.fullmatch(short.rpartition("の")[2]):
        return bool(_SAME_RELATION.fullmatch(before))
    return not _FORMER.fullmatch(before)
