"""Card numbers and My Number, known by their check digits unless a label says otherwise."""

import re
from collections.abc import Iterator

from stdnum import luhn
from stdnum.jp import in_ as my_number

from najimi.text.secrets.labels import (
    CARD,
    CARD_LABEL,
    CVV_LABEL,
    IS,
    MY_NUMBER,
    Found,
    pattern,
)

_DIGIT_GROUPS = re.compile(
    r"(?:(?<![A-Za-z0-9+])(?<![A-Za-z0-9]-)|(?i:(?<=visa)|(?<=card)|(?<=amex)))"
    r"[0-9]++(?:[ .\nー-]{1,3}[0-9]++)*+"
)
_DIGITS = re.compile(r"[0-9]+")
_ISSUER = re.compile(
    r"4\d{12}(?:\d{3}){0,2}|(?:5[0-8]|2[2-7]|35)\d{14}|3[47]\d{13}|3[0689]\d{12,14}|6\d{15,18}"
)
_PARCEL = pattern(
    r"\b(?:parcel|package|tracking|shipment|deliver|courier|fedex|usps|ups|dhl|yamato|sagawa)"
    r"|荷物|配[送達]|[発配]送|追跡|伝票|送り状|宅[配急]|ヤマト|クロネコ|佐川|ゆうパ|郵便|届"
)
_ABOUT_A_CARD = pattern(
    rf"{CARD_LABEL}|\b(?:charge|pay|paid|bill|debit|credit)|支払|払い|決済|請求"
)
# "Charge my account" is followed by a card as often as by an account's number.
_MAY_BE_A_CARDS_LABEL = pattern(
    r"\b(?:phone|member|customer|account(?: number| no\.?)?)(?: is| was)?:? \Z"
)
_SAYS_NUMBER = pattern(rf"(?:number|\bno\.?|\bid|code|#|card|番号|コード|カード){IS}\Z")
_PART_OF_A_SENTENCE = pattern(
    r"\b(?:my|the|this|that|our) (?:\w{1,12} )?\w{1,16}(?: is| was)?:? \Z"
    r"|\b(?:for|on|to) \w{1,16}(?: is| was|:) \Z|[はが]、? ?\Z"
)
_CARD_DETAILS = pattern(
    rf"[ ,、(]{{1,3}}(?:0[1-9]|1[0-2])/(?:20)?[2-4]\d(?![\d/])"
    rf"|.{{0,24}}?(?:{CVV_LABEL}|(?:\bexp[a-z.]{{0,7}}(?: date)?|有効期限){IS}\d\d?/\d\d)"
)
_EXPIRY_AND_CVV = re.compile(r"[ ,、]{1,3}\d\d/\d{2,4}[ ,、]{1,3}(\d{3,4})(?![\w/-])", re.ASCII)
_AFTER_CARD = pattern(rf"{CARD_LABEL}(?: number| no\.?|の?番号)?{IS}\Z")
_AFTER_OTHER_LABEL = pattern(
    r"(?:\b(?:order|tracking|invoice|serial|imei|iccid|booking|reference|ticket|locker|coupon|phone"
    r"|reservation|shipment|parcel|waybill|rma|sku|error|member(?:ship)?|customer|account"
    r"|(?:confirmation|receipt|transaction|case|ref|part|policy)(?= (?:number|no\b|id\b|#))"
    r"|(?:sim|gift|loyalty|points?) card)"
    r"(?: (?:number|no\.?|id|code))?"
    r"|(?:注文|追跡|伝票|送り状|問い?合わ?せ|予約|会員|製造|電話|受付|請求書|お客様|シリアル|クーポン"
    r"|オーダー|受注|取引|領収書|契約|エラー|(?:sim|ギフト|ポイント)カード)の?(?:番号|コード|id)?)"
    rf"{IS}\Z"
)
_LABEL_REACH = 48
_TOPIC_REACH = 80


def find(plain: str) -> Iterator[Found]:
    for run in _DIGIT_GROUPS.finditer(plain):
        yield from _numbers(plain, run)


def follows_another_label(plain: str, start: int) -> bool:
    """Whether the number at `start` is called an order's, a parcel's or the like."""
    return _AFTER_OTHER_LABEL.search(plain[max(0, start - _LABEL_REACH) : start]) is not None


def _numbers(plain: str, run: re.Match[str]) -> Iterator[Found]:
    before = plain[max(0, run.start() - _LABEL_REACH) : run.start()]
    groups = list(_DIGITS.finditer(plain, *run.span()))
    digits = "".join(group[0] for group in groups)
    if len(digits) < 12:
        return
    labelled = follows_another_label(plain, run.start())
    around = plain[max(0, run.start() - _TOPIC_REACH) : run.end() + _TOPIC_REACH]
    if not labelled and [len(group[0]) for group in groups] in ([12], [4, 4, 4]):
        # One parcel number in ten has My Number's check digit by chance.
        is_a_parcel = int(digits[:11]) % 7 == int(digits[11]) or _PARCEL.search(around)
        if my_number.is_valid(digits) and not is_a_parcel:
            yield *run.span(), MY_NUMBER
        return
    if len(digits) < 13:
        return
    has_card_details = any(_CARD_DETAILS.match(plain, group.end()) for group in groups[:5])
    is_in_fours = len(groups) > 2 and len(groups[0][0]) == 4
    labelled = labelled and not (has_card_details or _outweighs_label(before, around, is_in_fours))
    is_unbroken = len(groups) == 1 and len(digits) != 16 and not has_card_details
    labelled = labelled or bool(
        is_unbroken and _PARCEL.search(around) and not _ABOUT_A_CARD.search(around)
    )
    position = 0
    # A label speaks only for the number right after it; a card may follow in the same run.
    for first in range(labelled, len(groups)):
        start = groups[first].start()
        if start < position or (first and not plain[start - 1].isspace()):
            continue
        if end := _card_end(groups[first : first + 5]):
            position = end
            yield start, end, CARD
            if cvv := _EXPIRY_AND_CVV.match(plain, end):
                yield *cvv.span(1), CARD
    if not (position or labelled) and len(digits) >= 13 and _AFTER_CARD.search(before):
        yield *run.span(), CARD


def _outweighs_label(before: str, around: str, is_in_fours: bool) -> bool:
    """A bare "order" may be no label, as in "the card for my order: ...". Two signs settle it."""
    if _MAY_BE_A_CARDS_LABEL.search(before):
        return True
    signs = (is_in_fours, _ABOUT_A_CARD.search(around), _PART_OF_A_SENTENCE.search(before))
    return not _SAYS_NUMBER.search(before) and sum(map(bool, signs)) >= 2


def _card_end(groups: list[re.Match[str]]) -> int | None:
    digits, end = "", None
    for group in groups:
        digits += group[0]
        if _ISSUER.fullmatch(digits) and luhn.is_valid(digits):
            end = group.end()
        # Cards are written in fours or longer; phone numbers and dates are not.
        if len(group[0]) < 4 or (end and len(digits) >= 15):
            break
    return end
