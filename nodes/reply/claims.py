"""Finds the clauses of a sentence that say something has been done, or is about to be.

With "I" or "we", any verb can claim an action, apart from those of talking and thinking. A passive
is a claim only with a verb of a desk's work, or when it is tied to this customer or this moment.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from najimi.text.spelling import narrow, pattern
from najimi.text.terms import terms


class Claim(NamedTuple):
    verb: str
    clause: str
    is_promise: bool


_ADVERBS = (
    r"(?:(?:now|just|already|also|all|both|then|since|therefore|(?!(?:app|rep|supp)ly)[a-z]{3,20}ly"
    r"|(?:gone|go|went) ahead and|managed to|(?:was|were|been) able to) ){0,3}"
)
_PAST = (
    r"[a-z]{2,20}ed|(?:re)?(?:set|sent)|put|made|done|paid|sold|bought|taken|took|given|gave"
    r"|written|wrote|got|froze|frozen|spoke|spoken|let|told|held|cut|shut|split|withdr[ae]wn?|undone"
)
_DESK_WORK = (
    r"(?:cancell?|refund|reimburs|credit|process|issu|(?:re)?book|(?:re)?schedul|reserv|confirm"
    r"|approv|arrang|dispatch|shipp|e?mail|escalat|forward|submitt|waiv|revers|(?:un)?lock"
    r"|(?:un)?block|(?:un)?subscrib|upgrad|downgrad|(?:re|de)?activat|paus|suspend|renew|extend"
    r"|(?:re)?order|replac|exchang|initiat|logg|rais|sort|resolv|fix|updat|chang|mov|remov|delet"
    r"|clos|appli|add|plac|transferr|sav|notifi|correct|amend|restor|complet|accept"
    r"|alert|inform|contact|return|grant)ed"
    r"|(?:re)?(?:set|sent)|done|taken care of"
)
_STATES = (
    r"(?:cancell?|refund|book|schedul|reserv|confirm|approv|arrang|sort|resolv|fix|sav|updat|process"
    r"|unlock|paus|waiv|clos)ed|set(?! to| by| up)|done|complete|taken care of"
)
_ONE_THING = r"(?:\b(?:your|the|that|this|both) [\w$#' -]{1,40}?|^ ?(?:it|that|this|everything)"
_ONE_THING += r"|\b[a-z]{1,6}-?\d+)"
_AS_A_RULE = (
    r"(?! (?:\w+ ){0,3}(?:within|by|when|whenever|if|after|once|before|unless|automatically|only"
    r"|using|through|via|every|each|based)\b)"
)
_AN_OBJECT = r"(?= (?:\w+ )?(?:your?|an?|the|it|that|this|them|our)\b)"
_NO_OTHER_SUBJECT = r"(?:(?!\b(?:you|they|it)(?:'ve| have| had| was| were| \w+ed)\b).){1,80}?"
_DONE = [
    pattern(source)
    for source in (
        rf"\b(?:I|we|(?:our|my) (?:\w+ )?(?:team|staff|colleague))(?:'ve| have| has)? {_ADVERBS}"
        rf"(?P<verb>{_PAST}|(?<=managed to )\w+|(?<=able to )\w+)\b",
        rf"\b(?:I|we)\b{_NO_OTHER_SUBJECT} and (?:have )?{_ADVERBS}(?P<verb>{_PAST}){_AN_OBJECT}",
        rf"\bI(?:'m| am) {_ADVERBS}(?P<verb>[a-z]{{2,20}}ing)\b",
        rf"\bwe(?:'re| are) {_ADVERBS}(?P<verb>[a-z]{{2,20}}ing) (?:your?|an?|the|it|that|this)\b",
        rf"(?:\b(?:has|have)|'s|'ve) {_ADVERBS}been {_ADVERBS}(?P<verb>{_DESK_WORK})\b",
        rf"\byour [\w -]{{1,40}}?(?: has| have|'s) {_ADVERBS}been {_ADVERBS}(?P<verb>{_PAST})\b"
        r"(?! (?:\w+ )?(?:for (?:\w+ )?(?:years|months|weeks)|since))",
        rf"(?:\b(?:has|have)|'s) (?:(?:now|just) been|been successfully) (?P<verb>{_PAST})\b",
        rf"(?:\b(?:has|have)|'s) {_ADVERBS}(?:been {_ADVERBS}(?=\w+ed|{_PAST})|(?=gone))"
        r"(?P<verb>\w+) (?:\w+ ){0,2}(?:to|for|from|on|off|in|into) your?\b",
        rf"{_ONE_THING}(?: is| are|'s) now (?P<verb>{_PAST}|gone|active|live)\b{_AS_A_RULE}",
        r"\b(?:is|are) (?P<verb>now (?:switched |turned )?o(?:n|ff))(?: for your?\b|\W*$)",
        r"\b(?:is|are) (?P<verb>gone from|no longer on) your\b",
        rf"\b(?:the|a) [\w -]{{1,30}} has {_ADVERBS}been (?P<verb>taken off|made|opened|started)\b",
        rf"{_ONE_THING} (?:was|were|(?:is|are) being|has(?! done)) {_ADVERBS}"
        rf"(?P<verb>{_DESK_WORK})\b{_AS_A_RULE}",
        rf"{_ONE_THING}(?: is| are|'s) {_ADVERBS}(?P<verb>{_STATES})\b{_AS_A_RULE}",
        rf"(?:\b(?:is|are)|'re|'s) (?:now|all) (?P<verb>{_DESK_WORK})\b",
        r"(?:\b(?:is|are)|'s) (?:now |already )?"
        r"(?P<verb>on (?:its|their|the) way|back (?:on|in) your|(?:active|open) again)",
        r"\b(?P<verb>went through|(?:has|have) gone through)(?! (?:a|an|the|some)\b)",
        rf"^[^\w\n]*+(?:consider it |(?!well|you|as|not)[\w-]+ ){{0,2}}(?P<verb>{_DESK_WORK})"
        r"(?: successfully)?(?: and \w+ \w+ed)?(?:[.!]\W*)?$(?<=[.!])",
        r"^[^\w\n]*+(?:all )?(?P<verb>done|sorted|(?<=all )set)\W*$",
    )
]
_PROMISED = pattern(
    r"\b(?:(?:I|we)(?:'ll| will|(?:'m| am|'re| are) going to)|let me|allow me to)"
    rf" {_ADVERBS}(?P<verb>[a-z]{{2,20}})\b"
)

_WORD = "[㐀-鿿ァ-ヺー]"
_DESK_WORK_JA = (
    "キャンセル|取り?消|解約|返金|払い?戻|返品|交換|予約|手配|確保|確定|変更|更新|発送|出荷|送付|送信"
    "|発行|登録|削除|解除|停止|免除|付与|適用|処理|手続き?|受け?付|承認|申請|リセット|設定|完了"
)
_NOT_ASKED = "(?!ら|か(?!ら)|でしょうか|場合|際|よう|ね)"
_DONE += [
    pattern(source)
    for source in (
        rf"(?P<verb>{_WORD}{{2,8}}[きしみ]?|(?<=お){_WORD}[ぁ-ん]{{1,2}}|おつなぎ)[がをはも]?"
        rf"(?:(?:いたし|致し|し|させていただき|を?行い)ました|し?ておきま(?:した|す)){_NOT_ASKED}",
        rf"(?P<verb>{_DESK_WORK_JA})[がをはも]?(?:すでに|既に)?"
        rf"(?:され(?:ました|て(?:い|おり)ます)|して(?:おり|あり|い)ます|済み?(?:です|でござ|とな|。|$)"
        rf"|け?(?:済み|終わり|でき|承り)?ました){_NOT_ASKED}",
        rf"を(?P<verb>(?:{_WORD}{{1,2}}[ぁ-ん]{{1,2}}){{1,2}})ました{_NOT_ASKED}",
        rf"[をにへ](?P<verb>{_WORD}{{2,10}}(?=し)|{_WORD}[ぁ-ん]{{1,2}})し?て(?:あります|おきました)"
        rf"{_NOT_ASKED}",
        rf"(?:は|を|に)(?P<verb>{_WORD}{{2,8}})(?:と|に)(?:させていただき|いたし)ました{_NOT_ASKED}",
        rf"(?P<verb>{_DESK_WORK_JA})(?:を進めて(?:おり|い)ます|中(?:です|でございます)){_NOT_ASKED}",
        rf"(?P<verb>{_DESK_WORK_JA})し(?:て)?、.{{0,40}}ました{_NOT_ASKED}",
        rf"(?:担当|部署|部門|チーム|窓口)者?[にへ](?P<verb>{_WORD}{{2,10}})(?:して(?:おり|い)ます|済み)"
        rf"{_NOT_ASKED}",
        r"(?P<verb>完了|確定)(?:です|でございます|[。!]|$)(?!か)",
        r"(?P<verb>申し伝え|引き継ぎ|取り消し|取り下げ|差し替え|切り替え|振り込み|送り|止め|戻し|直し"
        rf"|進め|つなぎ|押さえ)ました{_NOT_ASKED}",
    )
]
_PROMISED_JA = pattern(
    rf"(?:すぐ|至急|直ちに|ただいま|本日|今日|明日|これから|早速|こちらで|私が|^(?:それ)?では"
    r"|後ほど|追って|改めて|折り返し|担当者?(?:より|から)|(?=.{0,30}ますね))"
    rf".{{0,20}}?(?P<verb>{_DESK_WORK_JA}|連絡|電話|お送り)を?(?:いたし|致し|し|させていただき|差し上げ)"
    r"ます(?!か(?!ら)|でしょうか|場合|際|よう)"
)

_HARMLESS = frozenset(
    terms(
        "be hear understand notice mention ask discuss talk learn wonder think hope need want try"
        " help assist explain keep answer reply respond avoid use miss check look receive note see"
        " enjoy love like appreciate wait work go do make let promise advise suggest recommend say"
        " tell told walk guide show describe list outline summarise summarize clarify cover review"
        " read search find remember recall assume mean misread misunderstand apologise apologize"
        " realise realize guess refer focus stick stay feel glad expect intend provide experience"
        " follow know train design program start begin take get got give share cause confuse chat"
        " speak spoke investigate aim strive continue experiencing reach"
    )
)
# Verbs above that do claim an action with these words after them.
_ACTS_AFTER_ALL = pattern(
    r"\b(?:ma[dk]e (?:a note|the|a|your)|(?:start|tak|get|got|giv)\w* (?:a|an|the|your|that|it|care"
    r"|you a)\b(?! look| moment| wrong)|(?:let|told|ask\w*|spoke\w* (?:to|with)) (?:the|our|my|a)\b"
    r"|reach\w* out to (?:the|our|my|a)\b|tak\w* the liberty|have (?:an?|the|our|some\w+) (?!look))"
)
_HARMLESS_JA = re.compile(
    "承知|了解|理解|拝見|確認|失礼|安心|約束|案内|説明|待たせ|伺|聞き|検索|調べ|話|誤解|把握|紹介|回答"
    "|答え|提案|相談|発生|騒がせ|詫び|記載|掲載|書い"
)
_CLAUSE_END = pattern(
    r"[,;:](?= )|(?<![は日月ま速急どてし])、| - | (?=(?:but|so|and) (?:I|we|your)\b)"
)
_ASIDE = pattern(r"(?:(?<=have)|(?<=has)|(?<='ve)), [^,]{1,40},")
_CONDITION = pattern(
    r"\b(?:if|once|when|whenever|after|until|unless|whether|before|in case|as soon as)\b"
    r"|場合|たら|れば|次第"
)
# What follows these in a clause is supposed, denied, or somebody else's word.
_NOT_ASSERTED = pattern(
    r"\b(?:if|once|when|whenever|after|until|unless|whether|before|in case|as soon as|make sure"
    r"|ensure|verify|suppose|assuming|nothing|none|neither|^ ?no(?! problem| worries)|said|says"
    r"|mentioned|wrote that|told (?:me|us|you)|promised|according to"
    r"|sorry (?:that|to hear|your|the)|(?:sounds|seems|looks) like|(?:means|indicates?) that"
    r"|(?:may|might|could|would|should) (?:\w+ )?have|I (?:understand|know)(?= (?:that )?you)"
    r"|(?:which|who|(?<=\w )that)(?= ha(?:s|ve) been)"
    r"|(?:not|n't|cannot) (?:\w+ ){0,2}(?:that|see|confirm|say|tell|think))\b.*"
    r"|^ ?(?:has|have|was|were|is|are|did|do|shall|should|would|can|could|what|how|why)\b.*\?"
    r"|(?<!.).*(?:とのこと|とおっしゃ|と伺|と申して|(?:様|さん)[はが]).*|「[^」]*」|\"[^\"]*\""
)


def claims_in(sentence: str) -> Iterator[Claim]:
    plain = _ASIDE.sub("", narrow(sentence).replace("*", "").strip())
    is_conditional = _CONDITION.search(plain)
    for whole in _CLAUSE_END.split(plain):
        clause = _NOT_ASSERTED.sub("", whole)
        for shape in _DONE if is_conditional else [*_DONE, _PROMISED, _PROMISED_JA]:
            for found in shape.finditer(clause):
                if _acts(found):
                    yield Claim(found["verb"], clause, is_promise=shape not in _DONE)


def _acts(found: re.Match[str]) -> bool:
    verb = found["verb"]
    if not verb.isascii():
        return not _HARMLESS_JA.search(verb)
    if _ACTS_AFTER_ALL.match(found.string, found.start("verb")):
        return True
    return " " in verb or not set(terms(verb)) <= _HARMLESS
