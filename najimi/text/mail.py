"""Reading mail: what the customer has just written, its subject, and whether a person sent it."""

import re
from collections.abc import Sequence
from itertools import dropwhile

from najimi.text.sentences import sentences

_QUOTED = re.compile(r"\A\s*[>＞]")
_ATTRIBUTION = re.compile(r"(\bwrote|書きました|メール|\d:\d\d .*@.*)[:：]\s*$")
_DIVIDER = re.compile(r"\A\W*((original|forwarded) message|元のメッセージ)\W*$", re.IGNORECASE)
_SENDER = re.compile(r"\**(from|差出人|送信者)\**[:：]", re.IGNORECASE)
_SUBJECT = re.compile(r"\**(subject|件名)\**[:：]", re.IGNORECASE)
_HEADER = re.compile(
    r"\**(from|sent|date|to|cc|subject|importance|差出人|送信者|送信日時|日時|日付|宛先|件名)\**[:：]",
    re.IGNORECASE,
)
_POINTS_BELOW = re.compile(
    r"\b(answer(s|ed)?|repl(y|ies|ied)|respon(ses?|ded)|comments)\b.{0,30}"
    r"\b(below|in red|in blue|in bold|in caps|in-?line)\b|\bbelow for my\b|(^|\bsee )in-?line\W*$"
    r"|インライン[でに]|(下記|以下|文中|引用|赤字).{0,12}(回答|お答え|記入|追記)|回答は.{0,4}(下記|以下)",
    re.IGNORECASE,
)
_REPLY_PREFIX = re.compile(r"\A(\s*(re|aw|fwd?|返信|転送)(\[\d+\])?\s?[:：])+", re.IGNORECASE)
_LABEL = (
    r"(auto(matic|mated)?[ -]?(reply|response)|out of (the )?office( auto-?reply| reply)?"
    r"|undeliverable|undelivered mail returned to sender|delivery status notification"
    r"|mail delivery failed|自動(返信|応答|送信|配信)(メール)?|不在(通知|のお知らせ)|配信不能)"
)
_BRACKETED_LABEL = re.compile(rf"\A\s*[【\[［(（]{_LABEL}[】\]］)）]", re.IGNORECASE)
_LEADING_LABEL = re.compile(rf"\A\s*{_LABEL}\s?([:：(（]|- |\Z)", re.IGNORECASE)
_MAIL_SERVERS = ("mailer-daemon@", "postmaster@")
_LINES_OF_HEADERS = 6
_LONGEST_HEADER = 200
_LETTERS_TO_RECOGNISE = 12


def is_automatic(subject: str, body: str) -> bool:
    """By the labels that mail programs put first. A person's "Re: Automatic reply" has none."""
    subject, body = subject[:_LONGEST_HEADER], body[:_LONGEST_HEADER]
    return bool(_LEADING_LABEL.match(subject)) or any(map(_BRACKETED_LABEL.match, (subject, body)))


def is_a_bounce(senders: Sequence[str]) -> bool:
    return any(sender.lower().startswith(_MAIL_SERVERS) for sender in senders)


def bare_subject(subject: str) -> str:
    """Without "Re:" and its like."""
    return _REPLY_PREFIX.sub("", subject[: 5 * _LONGEST_HEADER]).strip()


def new_lines(text: str) -> str:
    """The text without quoted lines. A message that is all quotation is left as it is.

    Where the customer says that they have answered inside the quoted mail, that mail stays.
    """
    lines = text.splitlines()
    kept, older = _split(lines)
    if older and _POINTS_BELOW.search("\n".join(kept)):
        kept += _latest_mail(older)
    return text if len(kept) == len(lines) else "\n".join(kept).strip() or text


def mark_quotation(text: str, sent: Sequence[str]) -> str:
    """Put "> " before our own words in a mail whose answers are typed in among them.

    Outlook marks neither, so they are told apart by what we have `sent`, which is oldest first.
    """
    top, older = _split(text.splitlines())
    quoted = _latest_mail(older)
    readings = (_tell_apart(quoted, ours) for ours in reversed(sent))
    marked = next(filter(None, readings), [])
    # After our last line there may be only a footer, so that alone is no sign of an answer.
    among_ours = dropwhile(lambda line: not _QUOTED.match(line), reversed(marked))
    is_answered = not all(map(_QUOTED.match, among_ours))
    own = "\n".join(top).strip()
    if marked and (is_answered or not _letters(own) or _POINTS_BELOW.search(own)):
        return "\n".join([own, *marked]).strip()
    return text


def _split(lines: Sequence[str]) -> tuple[list[str], Sequence[str]]:
    """The unquoted lines at the top, and any older mail that follows without marks."""
    kept: list[str] = []
    for number, line in enumerate(lines):
        head, after = line[:_LONGEST_HEADER], lines[number + 1 : number + _LINES_OF_HEADERS]
        # "From: Tokyo" begins quoted mail only if a subject follows.
        if _DIVIDER.match(head) or (_SENDER.match(head) and any(map(_SUBJECT.match, after))):
            return kept, lines[number:]
        if _ATTRIBUTION.search(head) and any(map(str.isdigit, head)):
            if any(map(_QUOTED.match, after)):
                continue
            # Without a time or an address, "On 3 March your agent wrote:" is the customer talking.
            if re.search(r"\d:\d\d|@", head):
                return kept, lines[number:]
        if not _QUOTED.match(line):
            kept.append(line)
    return kept, []


def _latest_mail(older: Sequence[str]) -> list[str]:
    """The first of the quoted mails, without its headers."""
    body = dropwhile(lambda line: not line.strip() or _HEADER.match(line), older[1:])
    return _split(list(body))[0]


def _tell_apart(lines: Sequence[str], ours: str) -> list[str]:
    """Empty unless the lines quote `ours`. Only letters count, as mail is wrapped and restyled."""
    expected, place, marked = _letters(ours), 0, []
    for line in filter(_letters, lines):
        pieces, known = sentences(line), 0
        while known < len(pieces) and expected.startswith(_letters(pieces[known]), place):
            place += len(_letters(pieces[known]))
            known += 1
        if known:
            marked.append("> " + "".join(pieces[:known]).strip())
        if place and known < len(pieces):
            marked.append("".join(pieces[known:]).strip())
    is_whole = place == len(expected) and place >= _LETTERS_TO_RECOGNISE
    return marked if is_whole else []


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))
