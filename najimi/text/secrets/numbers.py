"""Card numbers and My Number, known by their check digits unless a label says otherwise."""

import re
from collections.abc import Iterator

from najimi.text.secrets.labels import (
    CARD,
    CARD_LABEL,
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
_MAY_BE_A_CARDS_LABEL = pattern(
    r"\b(?:order|booking|phone|member|customer|account(?: number| no\.?)?)(?: is| was)?:? \Z"
)
_EXPIRY_AND_CVV = re.compile(r"[ ,、]{1,3}\d\d/\d{2,4}[ ,、]{1,3}(\d{3,4})(?![\w/-])", re.ASCII)
_AFTER_CARD = pattern(rf"{CARD_LABEL}(?: number| no\.?|の?番号)?{IS}\Z")
_AFTER_OTHER_LABEL = pattern(
    r"(?:\b(?:order|tracking|invoice|serial|imei|iccid|booking|reference|ticket|locker|coupon|phone"
    r"|error|member(?:ship)?|customer|account|(?:sim|gift|loyalty|points?) card)"
    r"(?: (?:number|no\.?|id|code))?"
    r"|(?:注文|追跡|伝票|送り状|問い?合わ?せ|予約|会員|製造|電話|受付|請求書|お客様|シリアル|クーポン"
    r"|エラー|(?:sim|ギフト|ポイント)カード)の?(?:番号|コード|id)?)"
    rf"{IS}\Z"
)
_LABEL_REACH = 48
_TOPIC_REACH = 80


def find(plain: str) -> Iterator[Found]:
    for run in _DIGIT_GROUPS.finditer(plain):
        yield from _numbers(plain, run)


def _numbers(plain: str, run: re.Match[str]) -> Iterator[Found]:
    before = plain[max(0, run.start() - _LABEL_REACH) : run.start()]
    groups = list(_DIGITS.finditer(plain, *run.span()))
    digits = "".join(group[0] for group in groups)
    labelled = _AFTER_OTHER_LABEL.search(before) is not None if len(digits) >= 12 else True
    around = plain[max(0, run.start() - _TOPIC_REACH) : run.end() + _TOPIC_REACH]
    if not labelled and [len(group[0]) for group in groups] in ([12], [4, 4, 4]):
        # One parcel number in ten has My Number's check digit by chance.
        is_a_parcel = int(digits[:11]) % 7 == int(digits[11]) or _PARCEL.search(around)
        if is_my_number(digits) and not is_a_parcel:
            yield *run.span(), MY_NUMBER
        return
    if len(digits) < 13:
        return
    # "Charge my account" is followed by a card as often as by an account's number.
    labelled = labelled and not _MAY_BE_A_CARDS_LABEL.search(before)
    is_unbroken = len(groups) == 1 and len(digits) != 16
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


def _card_end(groups: list[re.Match[str]]) -> int | None:
    digits, end = "", None
    for group in groups:
        digits += group[0]
        if _ISSUER.fullmatch(digits) and _passes_luhn(digits):
            end = group.end()
        # Cards are written in fours or longer; phone numbers and dates are not.
        if len(group[0]) < 4 or (end and len(digits) >= 15):
            break
    return end


def _passes_luhn(digits: str) -> bool:
    weighted = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(value // 10 + value % 10 for value in weighted) % 10 == 0


def is_my_number(digits: str) -> bool:
    weights = (6, 5, 4, 3, 2, 7, 6, 5, 4, 3, 2)
    remainder = sum(int(d) * weight for d, weight in zip(digits[:11], weights, strict=True)) % 11
    return int(digits[11]) == (0 if remainder <= 1 else 11 - remainder)
