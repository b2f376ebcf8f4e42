"""Masks secrets before a text is stored, logged or sent to a provider.

The rules read a plain copy of the text that has the same length, so that what they find can be cut
from the original and every other character stays as it came. Gaps in the patterns are bounded,
which keeps the work linear.
"""

import re
from collections.abc import Iterator

CARD = "[card number]"
PASSWORD = "[password]"
API_KEY = "[api key]"
ONE_TIME_CODE = "[one-time code]"
MY_NUMBER = "[my number]"

_Found = tuple[int, int, str]


def _pattern(source: str) -> re.Pattern[str]:
    # ASCII word boundaries also fall between Japanese and Latin characters.
    return re.compile(source, re.ASCII | re.IGNORECASE)


_PLACEHOLDER = re.compile(
    "|".join(map(re.escape, (CARD, PASSWORD, API_KEY, ONE_TIME_CODE, MY_NUMBER)))
)
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "\u3000\u00a0\t‐‑‒–—−’“”", '   ------\'""'
)

_IS = r"(?:'s|\b(?:is|was|it's|reads|says)\b|[\s:=#\"'「『、は]|が){0,8}"
_OWNER = r"(?: (?:for|on|of|to|from|in|i|you)\b[a-z' -]{1,30}?(?= is\b| was\b|:))?"
_NOT_A_QUANTITY = (
    r"(?![\w@]|[-/:.,]\d|[桁回円年月日時分秒件個通]|文字"
    r"| ?(?:digits?|char|letters|times|minutes|seconds|days))"
)
_CVV = r"(?:\b(?:cvv2?|cvc2?|security code)(?![a-z])|セキュリティー?コード)"
_PIN = r"(?:\b(?:pin|passcode)(?: ?(?:code|number|コード|番号))?(?![a-z])|暗証番号|パスコード)"
_PASSWORD = (
    r"(?:(?<![a-z])(?:pass ?word|passwd|passphrase|passcode|pwd?)\b|パスワード|パスワ|パスコード)"
)
_KEY = (
    r"(?:(?<![a-z])(?:(?:api|access|secret|private)[ _-]?key|token|secret)\b"
    r"|(?:api ?|アクセス|シークレット)キー|トークン|秘密鍵)"
)
_CODE = (
    r"(?:\b(?:verification|verify|authentication|authenticator|auth|security|log-?in|sign[ -]?in"
    r"|sms|2fa|mfa|two[ -]factor|one[ -]time|reset|recovery|backup|(?:6|six)[ -]digit)"
    r" (?:pass)?(?:code|password|pin)\b|\botp\b(?: code)?"
    r"|\bcode (?:that )?(?:you|i) (?:just )?(?:sent|texted|got|received)(?: me)?"
    r"|(?:認証|ワンタイム|ログイン|セキュリティー?)(?:コード|番号|パスワード)|確認コード"
    r"|(?:届いた|smsの)コード)"
)
_MY_NUMBER = r"(?:マイナンバー(?:カードの番号)?|個人番号|\b(?:my ?number|individual number)\b)"
_CARD = r"(?:\b(?:card|visa|mastercard|amex)\b|カード|クレカ)"
_CODE_DIGITS = r"(?:[a-z]-)?(?:\d{3}[ -]\d{3}|\d{4}[ -]\d{4}|\d{4,8})"

_RULES = tuple(
    (_pattern(source), placeholder)
    for source, placeholder in (
        # A block that was cut off is masked as far as it looks like a key.
        (r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
         r"(?:(?:(?!-----).|\n)*+-----END [A-Z ]{1,40}-----|(?:\s++[\w+/=]{16,}+)*+))", API_KEY),
        (r"(?<![\w-])((?-i:sk-(?=[\w-]{0,60}[\dA-Z])[\w-]{20,}|[sr]k_(?:live|test)_\w{10,}"
         r"|(?:gh[pousr]|github_pat|hf|npm|whsec)_\w{20,}|(?:glpat|xox[abeprs])-[\w-]{10,}"
         r"|A[KS]IA[A-Z\d]{16}\b|AIza[\w-]{30,}|ya29\.[\w-]{20,}|SG\.[\w-]{16,}+\.[\w-]{16,}"
         r"|eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*))", API_KEY),
        (r"\b(?:bearer|authorization: ?basic) {1,3}(?![a-z]{1,19}\b)"
         r"([\w.~+/=-]{7,}[\w=])", API_KEY),
        (rf"{_KEY}{_OWNER}{_IS}(?=[\w.+/-]{{0,40}}\d|[a-z]{{20}})([\w.+/=-]{{7,}}[\w=])", API_KEY),
        (r"[?&](?:key|sig|signature|auth)=([\w.%+/=-]{12,})", API_KEY),
        (r"://[^\s:/@\x00]{0,64}:([^\s/\x00]{1,128})@", PASSWORD),
        (r"[?&](?:password|passwd|pwd?|pass)=([!-%'-~]+)", PASSWORD),
        (rf"{_CVV}{_OWNER}{_IS}(\d{{3,4}}){_NOT_A_QUANTITY}", CARD),
        (rf"{_CODE}{_OWNER}{_IS}({_CODE_DIGITS}|(?=[a-z]{{0,7}}\d)[a-z\d]{{6,8}})"
         rf"{_NOT_A_QUANTITY}", ONE_TIME_CODE),
        (rf"(?<![\w-])({_CODE_DIGITS})(?: is (?:my|the|your) (?:code\b|(?:\w{{1,20}} )?{_CODE})"
         rf"| ?[がは]{_CODE})", ONE_TIME_CODE),
        (rf"(?:^|[.!?,。] ?)(?:(?:my|the) code|コード){_IS}(\d{{6}}){_NOT_A_QUANTITY}",
         ONE_TIME_CODE),
        (rf"{_PIN}{_OWNER}(?: to |を)?{_IS}(\d{{4,8}}){_NOT_A_QUANTITY}", PASSWORD),
        (rf"(?<![\w-])(\d{{4,8}})(?: is my |が){_PIN}", PASSWORD),
        (r"(?<![!-~])(?=[a-z]{0,40}\d)([!-~]{4,64})(?: is my (?:new )?password\b|がパスワード)",
         PASSWORD),
        # In English "my number" is usually a phone, so those words alone are no label.
        (rf"(?!(?-i:[Mm]y number)){_MY_NUMBER}{_IS}(\d{{4}}[ ー-]?\d{{4}}[ ー-]?\d{{4}})(?!\d)",
         MY_NUMBER),
    )
)  # fmt: skip

_STATED_PASSWORD = _pattern(
    rf"{_PASSWORD}{_OWNER}"
    r"(?P<link>[\"']? {0,3}[:=]\s{0,3}|(?: is| was|'s)(?: now| still)?:?\s{1,3}| to "
    r"| ?[はをが][、:]? {0,3}| |(?=「))"
    r"(?=[\"'「『](?P<quoted>[^\"'」』\n\x00]{1,64})[\"'」』]"
    r"|(?P<bare>[!-~]{3,256})|(?P<kana>[ぁ-ゖァ-ヺー\d]{3,20}?)です(?![かが]))"
)
_STATE_OF_A_PASSWORD = _pattern(
    r"(?:[a-z]{2,}(?:ed|ing|ly|ble|less)|not?|none|n/a|wrong|(?:in)?correct|(?:in)?valid|right|fine"
    r"|ok(?:ay)?|good|bad|weak|strong|long|short|old|new|lost|gone|stolen|broken|forgot(?:ten)?"
    r"|reset|set|(?:in)?secure|(?:un)?safe|unknown|blank|empty|different|same|hidden|private|simple"
    r"|easy|hard|unique|temporary|necessary|mandatory|optional|case-sensitive|what|help|there|here"
    r"|too|that|this|it|2fa|\d+-[a-z]+|https?:.*"
    r"|.*(?:ない|まま|まだ|ひみつ|ないしょ|どれ|どこ|なん|これ|それ|あれ|おなじ|だめ|ダメ|エラー"
    r"|リセット|ロック|はず|いい|たい|[たるい]ん|よう|そう).*)"
)
_ORDINARY_WORDS = re.compile(r"[A-Za-z][a-z]*(?:['/-][a-z]+)*[.,!?;:)]*|[A-Z]+[.,!?]*|\W+")
_CLAUSE_END = _pattern(r" ?(?:$|[\n。、]|です|でした|だ[よ。]|だ$|に変[更え]|(?:and|but|so)\b)")
_UNIT = _pattern(r"[桁回年]|文字| (?:digits|char|letters|times|days)")

_DIGIT_GROUPS = re.compile(r"(?<![A-Za-z0-9+])(?<![A-Za-z0-9]-)[0-9]++(?:[ .ー-]{1,3}[0-9]++)*+")
_DIGITS = re.compile(r"[0-9]+")
_ISSUER = re.compile(r"4|5[0-8]|2[2-7]|3[04-9]|6")
_EXPIRY_AND_CVV = re.compile(r"[ ,、]{1,3}\d\d/\d{2,4}[ ,、]{1,3}(\d{3,4})(?![\w/-])", re.ASCII)
_AFTER_CARD = _pattern(rf"{_CARD}(?: number| no\.?|の?番号)?{_IS}\Z")
_AFTER_OTHER_LABEL = _pattern(
    r"(?:\b(?:order|tracking|invoice|serial|imei|iccid|booking|reference|ticket|locker|coupon|phone"
    r"|error|member(?:ship)?|customer|account|(?:sim|gift|loyalty|points?) card)"
    r"(?: (?:number|no\.?|id|code))?"
    r"|(?:注文|追跡|伝票|送り状|問い?合わ?せ|予約|会員|製造|電話|受付|請求書|お客様|シリアル|クーポン"
    r"|エラー|(?:sim|ギフト|ポイント)カード)の?(?:番号|コード|id)?)"
    rf"{_IS}\Z"
)
_LABEL_REACH = 48

_BARE_ANSWER = _pattern(
    r"\s{0,9}(?:(?:sure|yes|ok|okay|はい|えっと)[,.、。]? ?)?(?:it's |it is |its )?[\"「]?"
    r"(\d[\d -]{1,22}\d|[!#-~]{3,128}?)[\"」]?(?:です|だよ)?[.。]?\s{0,9}"
)
_ASKED_FOR = tuple(
    (_pattern(label), _pattern(shape), placeholder)
    for label, shape, placeholder in (
        (_CVV, r"\d{3,4}", CARD),
        (rf"{_CODE}|\bcode (?:we|i) (?:just )?(?:sent|texted)", _CODE_DIGITS, ONE_TIME_CODE),
        (_PIN, r"\d{4,8}", PASSWORD),
        (_CARD, r"(?:\d[ -]?){13,19}", CARD),
        (_MY_NUMBER, r"(?:\d[ -]?){12}", MY_NUMBER),
        (_KEY, r"\S{12,}", API_KEY),
        (
            rf"{_PASSWORD}(?! reset|の?(?:再設定|リセット))",
            r"(?!(?:yes|yeah|yep|nope|sure|thanks|done|why|please)\W*$|\S+@\S+\.|[a-z]+-\d+$)\S+",
            PASSWORD,
        ),
    )
)


def mask(text: str, asked: str | None = None) -> str:
    """`asked` is the assistant's previous question, which may show a bare answer to be a secret."""
    if asked:
        text = _replace(text, list(_bare_answer(_plain(text), _plain(asked))))
    # A mask can give its neighbour the boundary that a rule needs, so look again until none is new.
    while found := list(_secrets(_plain(text))):
        text = _replace(text, found)
    return text


def masked_under(text: str, name: object) -> str:
    """A name gives a secret away as a question would: `password` holds a password."""
    return mask(text, f"What is your {name.replace('_', ' ')}?" if isinstance(name, str) else None)


def holds_secret(masked_text: str) -> bool:
    return _PLACEHOLDER.search(masked_text) is not None


def _plain(text: str) -> str:
    """Narrow characters, with earlier masks blanked so that they are neither label nor value."""
    return _PLACEHOLDER.sub(lambda match: "\0" * len(match[0]), text).translate(_NARROW)


def _replace(text: str, found: list[_Found]) -> str:
    pieces: list[str] = []
    position = 0
    for start, end, placeholder in sorted(found, key=lambda secret: secret[0]):
        if start >= position:
            pieces += text[position:start], placeholder
        position = max(position, end)
    return "".join(pieces) + text[position:]


def _secrets(plain: str) -> Iterator[_Found]:
    for pattern, placeholder in _RULES:
        for match in pattern.finditer(plain):
            yield *match.span(1), placeholder
    yield from _passwords(plain)
    for run in _DIGIT_GROUPS.finditer(plain):
        yield from _numbers(plain, run)


def _passwords(plain: str) -> Iterator[_Found]:
    for match in _STATED_PASSWORD.finditer(plain):
        form, link = match.lastgroup or "", match["link"].strip()
        value = match[form] if form == "quoted" else match[form].rstrip(".,;")
        start, end = match.start(form), match.start(form) + len(value)
        if not value or _STATE_OF_A_PASSWORD.fullmatch(value.rstrip("!?)")):
            continue
        if form != "bare":
            is_secret = form == "quoted" or link == "は"
        elif _ORDINARY_WORDS.fullmatch(value):
            # A plain word is the password only where nothing else could be meant.
            ends_clause = end < match.end(form) or _CLAUSE_END.match(plain, end) is not None
            is_secret = link.endswith("=") or (link not in ("", "to", "が") and ends_clause)
        else:
            is_secret = not _UNIT.match(plain, end) and (bool(link) or not value.isalpha())
        if is_secret:
            yield start, end, PASSWORD


def _numbers(plain: str, run: re.Match[str]) -> Iterator[_Found]:
    before = plain[max(0, run.start() - _LABEL_REACH) : run.start()]
    groups = list(_DIGITS.finditer(plain, *run.span()))
    digits = "".join(group[0] for group in groups)
    labelled = _AFTER_OTHER_LABEL.search(before) is not None if len(digits) >= 12 else True
    if not labelled and [len(group[0]) for group in groups] in ([12], [4, 4, 4]):
        if _is_my_number(digits):
            yield *run.span(), MY_NUMBER
        return
    position = 0
    # A label speaks only for the number right after it; a card may follow in the same run.
    for first in range(labelled, len(groups)):
        start = groups[first].start()
        if start < position or (first and plain[start - 1] != " "):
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
        if 13 <= len(digits) <= 19 and _ISSUER.match(digits) and _passes_luhn(digits):
            end = group.end()
        # Cards are written in fours or longer; phone numbers and dates are not.
        if len(group[0]) < 4 or (end and len(digits) >= 15):
            break
    return end


def _passes_luhn(digits: str) -> bool:
    weighted = (int(digit) * (1 + place % 2) for place, digit in enumerate(reversed(digits)))
    return sum(value // 10 + value % 10 for value in weighted) % 10 == 0


def _is_my_number(digits: str) -> bool:
    weights = (6, 5, 4, 3, 2, 7, 6, 5, 4, 3, 2)
    remainder = sum(int(d) * weight for d, weight in zip(digits[:11], weights, strict=True)) % 11
    return int(digits[11]) == (0 if remainder <= 1 else 11 - remainder)


def _bare_answer(plain: str, asked: str) -> Iterator[_Found]:
    answer = _BARE_ANSWER.fullmatch(plain)
    if not answer or _STATE_OF_A_PASSWORD.fullmatch(answer[1]):
        return
    for label, shape, placeholder in _ASKED_FOR:
        if label.search(asked) and shape.fullmatch(answer[1]):
            yield *answer.span(1), placeholder
            return
