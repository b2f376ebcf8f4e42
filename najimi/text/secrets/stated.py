"""Secrets that have a shape of their own, or stand right beside their label."""

import re
from collections.abc import Iterator

from najimi.text.secrets.labels import (
    AN_ADDRESS_OR_ID,
    API_KEY,
    CARD,
    CODE_DIGITS,
    CODE_LABEL,
    CVV_LABEL,
    IS,
    KEY_LABEL,
    MY_NUMBER,
    MY_NUMBER_LABEL,
    NOT_A_QUANTITY,
    ONE_TIME_CODE,
    OWNER,
    PASSWORD,
    PASSWORD_LABEL,
    PIN_LABEL,
    STATE_OF_A_PASSWORD,
    Found,
    pattern,
)

_RULES = tuple(
    (pattern(source), placeholder)
    for source, placeholder in (
        # A block that was cut off is masked as far as it looks like a key.
        (r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
         r"(?:(?:(?!-----).|\n)*+-----END [A-Z ]{1,40}-----|(?:\s++[\w+/=]{16,}+)*+))", API_KEY),
        (r"(?<![\w-])((?-i:sk-(?=[\w-]{0,60}[\dA-Z])[\w-]{20,}|[sr]k_(?:live|test)_\w{10,}"
         r"|(?:gh[pousr]|github_pat|hf|npm|whsec)_\w{20,}|(?:glpat|xox[abeprs])-[\w-]{10,}"
         r"|A[KS]IA[A-Z\d]{16}\b|AIza[\w-]{30,}|ya29\.[\w-]{20,}|SG\.[\w-]{16,}+\.[\w-]{16,}"
         r"|eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*))", API_KEY),
        (r"\b(?:bearer|authorization: ?basic) {1,3}(?![a-z]{1,19}(?!\S{2}))"
         r"([\w.~+/=-]{7,}[\w=])", API_KEY),
        (rf"{KEY_LABEL}{OWNER}{IS}(?=[\w.+/-]{{0,40}}\d|[a-z]{{20}})([\w.+/=-]{{7,}}[\w=])",
         API_KEY),
        (r"[?&](?:key|sig|signature|auth)=([\w.%+/=-]{12,})", API_KEY),
        (r"://[^\s:/@\x00]{0,64}:([^\s/\x00]{1,128})@", PASSWORD),
        (r"[?&](?:password|passwd|pwd?|pass)=([!-%'-~]+)", PASSWORD),
        (rf"{CVV_LABEL}{OWNER}{IS}(\d{{3,4}}){NOT_A_QUANTITY}", CARD),
        (rf"{CODE_LABEL}{OWNER}{IS}({CODE_DIGITS}|(?=[a-z]{{0,7}}\d)[a-z\d]{{6,8}})"
         rf"{NOT_A_QUANTITY}", ONE_TIME_CODE),
        (rf"(?<![\w-])({CODE_DIGITS})(?: is (?:my|the|your) (?:code\b|(?:\w{{1,20}} )?{CODE_LABEL})"
         rf"| ?[がは]{CODE_LABEL})", ONE_TIME_CODE),
        (rf"(?:^|[.!?,。] ?)(?:(?:my|the) code|コード){IS}(\d{{6}}){NOT_A_QUANTITY}",
         ONE_TIME_CODE),
        (rf"{PIN_LABEL}{OWNER}(?: to |を)?{IS}(\d{{4,8}}){NOT_A_QUANTITY}", PASSWORD),
        (rf"(?<![\w-])(\d{{4,8}})(?: is my |が){PIN_LABEL}", PASSWORD),
        (r"(?<![!-~])(?=[a-z]{0,40}\d)([!-~]{4,64})(?: is my (?:new )?password\b|がパスワード)",
         PASSWORD),
        # In English "my number" is usually a phone, so those words alone are no label.
        (rf"(?!(?-i:[Mm]y number)){MY_NUMBER_LABEL}{IS}(\d{{4}}[ ー-]?\d{{4}}[ ー-]?\d{{4}})(?!\d)",
         MY_NUMBER),
    )
)  # fmt: skip

_STATED_PASSWORD = pattern(
    rf"{PASSWORD_LABEL}{OWNER}"
    r"(?P<link>[\"'」]? {0,3}(?:[:=→⇒]|-+>|=>|- )\s{0,3}|[】\]〕》>][ :]{0,2}\s{0,3}"
    r"|(?: is| was|'s)(?: now| still)?:?\s{1,3}| to "
    r"| ?[はをが][、:]? {0,3}| |\((?=\w{6,}\))|(?=「))"
    r"(?=[\"'「『](?P<quoted>[^\"'」』\n\x00]{1,64})[\"'」』]"
    r"|(?P<bare>[!-~]{3,256})|(?P<kana>[ぁ-ゖァ-ヺー\d]{3,20}?)です(?![かが]))"
)
_ORDINARY_WORDS = re.compile(
    r"(?:[A-Za-z]|[ie][A-Z])[a-z]*(?:['/-][a-z]+)*[.,!?;:)]*|[A-Z]+[.,!?]*|\W+"
)
_CLAUSE_END = pattern(r" ?(?:$|[\n。、]|です|でした|だ[よ。]|だ$|に変[更え]|(?:and|but|so)\b)")
_UNIT = pattern(r"[桁回年]|文字| (?:digits|char|letters|times|days)")


def find(plain: str) -> Iterator[Found]:
    for rule, placeholder in _RULES:
        for match in rule.finditer(plain):
            yield *match.span(1), placeholder
    yield from _passwords(plain)


def _passwords(plain: str) -> Iterator[Found]:
    for match in _STATED_PASSWORD.finditer(plain):
        form, link = match.lastgroup or "", match["link"].strip()
        value = match[form] if form == "quoted" else match[form].rstrip(".,;" + ")" * (link == "("))
        start, end = match.start(form), match.start(form) + len(value)
        if not value or STATE_OF_A_PASSWORD.fullmatch(value.rstrip("!?)")):
            continue
        if AN_ADDRESS_OR_ID.fullmatch(value):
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
