"""Secrets that no label stands right beside, as in "tried logging in with Oct0ber!rain".

A word is masked if it has the shape of a kind of secret that is being talked about, and no label
next to it says that it is something else.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from najimi.text.secrets.labels import (
    AN_ADDRESS_OR_ID,
    API_KEY,
    BANK_ACCOUNT,
    BANK_LABEL,
    CARD,
    CARD_LABEL,
    CODE_DIGITS,
    CODE_LABEL,
    CVV_LABEL,
    ID_LABEL,
    ID_NUMBER,
    IS,
    KEY_LABEL,
    MY_NUMBER,
    NOT_A_QUANTITY,
    ONE_TIME_CODE,
    PASSPORT,
    PASSPORT_LABEL,
    PASSWORD,
    PASSWORD_LABEL,
    PIN_LABEL,
    STATE_OF_A_PASSWORD,
    Found,
    pattern,
)


class _Kind(NamedTuple):
    topic: re.Pattern[str]
    shape: re.Pattern[str]
    reach: int
    """How many characters may lie between the topic and the secret."""
    placeholder: str


def _kind(topic: str, shape: str, reach: int, placeholder: str) -> _Kind:
    return _Kind(pattern(topic), pattern(rf"\A(?:{shape})\Z"), reach, placeholder)


_SPACED = r"(?:\d[ -]?)"
_FEW_DIGITS = r"\d{4,8}|\d(?: \d){3,7}|\d(?:-\d){3,7}"
_ANY_PASSWORD = rf"{PASSWORD_LABEL}(?! ?manager| reset|の?(?:再設定|リセット|マネ))"
_KINDS = (
    _kind(
        rf"{CVV_LABEL}|\b(?:cv2|csc|ccv)\b|(?:digits|numbers) on the (?:back|front)"
        r"|[裏表]面?の|ｾｷｭﾘﾃｨ",
        r"\d{3,4}", 24, CARD,
    ),
    _kind(
        rf"{CODE_LABEL}|\b(?:authenticator|2fa|mfa|backup codes|recovery codes)\b"
        r"|\bcode (?:we|i|you) (?:just )?(?:sent|texted)|\b(?:text|sms|e-?mail) (?:says|said)\b"
        r"|\b(?:texted|(?:6|six|4|four)[ -]digit code|(?:bank|you) sent me|got the (?:text|sms))\b"
        r"|\bsms(?![a-z])|届いた(?:番号|数字)"
        r"|認証|確認用?コード|ワンタイム|バックアップコード|[46]桁の(?:数字|番号|コード)",
        rf"{_FEW_DIGITS}|{CODE_DIGITS}|(?=.*\d)(?=.*[a-z])[a-z\d]{{3,5}}-[a-z\d]{{3,5}}",
        48, ONE_TIME_CODE,
    ),
    _kind(rf"{PIN_LABEL}|暗証|ｱﾝｼｮｳ", _FEW_DIGITS, 32, PASSWORD),
    _kind(CARD_LABEL, rf"{_SPACED}{{13,19}}", 0, CARD),
    _kind(r"マイナ|まいな|個人番号|(?-i:My ?Number)", rf"{_SPACED}{{12}}", 40, MY_NUMBER),
    _kind(PASSPORT_LABEL, r"\d{9}|(?=(?:.*\d){5})(?=.*[a-z])[a-z\d]{7,9}", 48, PASSPORT),
    _kind(
        ID_LABEL,
        rf"{_SPACED}{{9}}|{_SPACED}{{12}}|(?=(?:.*\d){{6}})(?=.*[a-z])[a-z\d]{{8,16}}",
        40, ID_NUMBER,
    ),
    _kind(BANK_LABEL, rf"{_SPACED}{{6,17}}", 0, BANK_ACCOUNT),
    _kind(
        rf"{KEY_LABEL}|\b(?:keys?|tokens)\b|シークレット|キー(?![ボチワ])|ﾄｰｸﾝ",
        r"(?=.*\d)(?=.*[a-z])[\w.+/=-]{16,}", 100, API_KEY,
    ),
    _kind(
        rf"{_ANY_PASSWORD}|{PASSWORD_LABEL}|(?<![a-z])(?:pass|passwords|pasword|creds|credentials)\b"
        r"|\b(?:log|sign)(?:ged|ging|ed|ing)? ?(?:in|on)\b|\bunlock|\bzipped\b"
        r"|パス(?![ポタテ])|ログイン|サインイン|合言葉|ﾊﾟｽ",
        # Capitals and digits alone are more often a coupon, a model or an error.
        r"(?=.*(?-i:[a-z]))(?=.*(?:\d|[!@#$%^&*]\w))(?!v?\d+(?:\.\d+)+\Z)\S{6,64}", 100, PASSWORD,
    ),
)  # fmt: skip
_ASKS_FOR_A_PASSWORD = pattern(_ANY_PASSWORD)
_ANOTHER_THING = (
    r"\b(?:user ?name|user|id|login|name|e-?mail|address|order|ticket|case|reference|ref|invoice"
    r"|tracking|serial|imei|member(?:ship)?|account|phone|error|coupon|promo|voucher|model|device"
    r"|version|browser|ssid|wi-?fi|network|system|birth(?:day)?|room"
    r"|booking|reservation|flight|sku|zip|postcode|ending|last (?:4|four))\b"
    r"|名前|氏名|ユーザー名|アカウント名?|メール(?:アドレス)?|アドレス|注文|受付|追跡|伝票"
    r"|会員|予約|電話|問い?合わ?せ|期限|ｷｹﾞﾝ|\b(?:gift card|acct|exp|expires|expiry)\b"
    r"|端末|機種|型番|エラー|ｴﾗｰ|クーポン|バージョン|ブラウザ|末尾|下4桁|郵便|〒|部屋|生年月日"
)
_NAMES_ANOTHER_THING = pattern(rf"(?:{_ANOTHER_THING})(?!に|へ|の?(?:パス|暗証))")
_AFTER_ANOTHER_LABEL = pattern(
    rf"(?:(?:{_ANOTHER_THING})(?: ?(?:number|no\.?|code|id|in|の?番号|コード))?{IS}"
    r"|\b(?:on|as|my|since) (?:an? |my |the )?|[$¥€£#])\Z"
)
_A_SECRET = pattern("|".join([_ANY_PASSWORD, *(it.topic.pattern for it in _KINDS[:-1])]))
_ASKS = pattern(r"\b(?:what|which|could|can|may|please|do you|tell|give|enter|confirm)\b")
_TO_OR_OF = pattern(r"\b(?:to|on|for|in|with) (?:your|the) \Z")
_WORD = pattern(r"(?<![!-~])\d(?:[ -]?\d){2,18}(?![\w@])|(?=\w)[!#-&*-+\--9=?-Z^-z~]++")
_IS_NO_QUANTITY = pattern(NOT_A_QUANTITY)
_NO_SECRET = pattern(
    r"\A(?:\d{4}-\d\d-\d\d|0\d{1,3}-\d{2,4}-\d{4}|\d+(?:st|nd|rd|th|[a-z]{1,7})|[\w-]+\.[a-z]{2,4}"
    r"|(?:i(?:phone|pad|os)|windows|win|android|pixel|galaxy|xperia|office|chrome|oauth)\d[\w.]*"
    r"|1password)\Z"
)
_BARE_ANSWER = pattern(
    r"\A\s{0,9}(?:(?:sure|yes|ok|okay|はい|えっと|たしか|確か|多分)[,.、。]? ?)?"
    r"(?:i think )?(?:it's |it is |its |it was )?[\"「]?"
    r"([!#-~]{3,128}?)[\"」]?(?:(?:です|だよ|だったと思います|のはずです)?[.。]?\s{0,9}\Z| but )"
)
_NO_ANSWER = pattern(r"\A(?:yes|yeah|yep|nope|sure|thanks|done|why|please|[a-z]+-\d+)\W*\Z")
_LABEL_REACH = 32


def find(plain: str, asked: str = "") -> Iterator[Found]:
    """A kind that `asked` asks for is being talked about all through the answer."""
    wanted = _asked_for(asked)
    if _KINDS[-1] in wanted or _KINDS[-2] in wanted:
        yield from _bare_answer(plain, wanted)
    topics = [(it, [found.span() for found in it.topic.finditer(plain)]) for it in _KINDS]
    topics = [(kind, spans) for kind, spans in topics if spans or kind in wanted]
    for match in _WORD.finditer(plain) if topics else ():
        start, word = match.start(), match[0].rstrip(".?-")
        end = start + len(word)
        for kind, spans in topics:
            is_meant = kind in wanted or _is_near(spans, start, end, kind.reach)
            if is_meant and kind.shape.match(word) and not _is_something_else(plain, start, end):
                yield start, end, kind.placeholder
                break


def _asked_for(asked: str) -> list[_Kind]:
    """ "To reset your password, what is your name?" asks for no password."""
    if not _A_SECRET.search(asked) or _asks_for_another_thing(asked):
        return []
    *kinds, password = _KINDS
    return [it for it in kinds if it.topic.search(asked)] + [password] * bool(
        _ASKS_FOR_A_PASSWORD.search(asked)
    )


def _asks_for_another_thing(asked: str) -> bool:
    """English names the thing first after its last asking word, and Japanese names it last."""
    secrets = [it.span() for it in _A_SECRET.finditer(asked)]
    others = [
        it.span()
        for it in _NAMES_ANOTHER_THING.finditer(asked)
        # Not the "account" of "account PIN", nor the "phone" that a code went to.
        if not _A_SECRET.match(asked, it.end() + 1)
        and not _TO_OR_OF.search(asked[max(it.start() - 12, 0) : it.start()])
    ]
    if not others or not asked.isascii():
        return bool(others) and others[-1] > secrets[-1]
    start = max((it.start() for it in _ASKS.finditer(asked)), default=0)
    named = [it for it in sorted(secrets + others) if it[0] >= start]
    return named[0] in others if named else others[-1] > secrets[-1]


def _bare_answer(plain: str, wanted: list[_Kind]) -> Iterator[Found]:
    """Any word at all can be a password, if it is the whole answer."""
    if not (answer := _BARE_ANSWER.match(plain)):
        return
    word, kind = answer[1], next((it for it in wanted if it.shape.match(answer[1])), wanted[-1])
    harmless = (STATE_OF_A_PASSWORD, AN_ADDRESS_OR_ID, _NO_ANSWER)
    is_harmless = any(it.fullmatch(word) for it in harmless)
    if not is_harmless and (kind is _KINDS[-1] or len(word) >= 12):
        yield *answer.span(1), kind.placeholder


def _is_near(spans: list[tuple[int, int]], start: int, end: int, reach: int) -> bool:
    at = bisect_left(spans, (start, 0))
    before = at > 0 and 0 <= start - spans[at - 1][1] <= reach
    # A label that comes after its value comes soon after.
    return bool(reach) and (before or (at < len(spans) and 0 <= spans[at][0] - end <= reach * 0.7))


def _is_something_else(plain: str, start: int, end: int) -> bool:
    word, before = plain[start:end], plain[max(start - _LABEL_REACH, 0) : start]
    if _AFTER_ANOTHER_LABEL.search(before) or AN_ADDRESS_OR_ID.fullmatch(word):
        return True
    is_a_quantity = word[-1].isdigit() and not _IS_NO_QUANTITY.match(plain, end)
    return is_a_quantity or before.endswith("/") or _NO_SECRET.match(word) is not None
