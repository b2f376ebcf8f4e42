"""Separates what a customer has just written from the mail that they quote."""

import re

_QUOTED = re.compile(r"\A\s*[>＞]")
_ATTRIBUTION = re.compile(r"(\bwrote|書きました|メール|\d:\d\d .*@.*)[:：]\s*$")
_DIVIDER = re.compile(r"\A\W*((original|forwarded) message|元のメッセージ)\W*$", re.IGNORECASE)
_SENDER = re.compile(r"\**(from|差出人|送信者)\**[:：]", re.IGNORECASE)
_SUBJECT = re.compile(r"\**(subject|件名)\**[:：]", re.IGNORECASE)
_LINES_OF_HEADERS = 6
_LONGEST_HEADER = 200


def new_lines(text: str) -> str:
    """The text without quoted lines. A message that is all quotation is left as it is."""
    lines, kept = text.splitlines(), []
    for number, line in enumerate(lines):
        head, after = line[:_LONGEST_HEADER], lines[number + 1 : number + _LINES_OF_HEADERS]
        # "From: Tokyo" begins quoted mail only if a subject follows.
        if _DIVIDER.match(head) or (_SENDER.match(head) and any(map(_SUBJECT.match, after))):
            break
        if _ATTRIBUTION.search(head) and any(map(str.isdigit, head)):
            if any(map(_QUOTED.match, after)):
                continue
            # Without a time or an address, "On 3 March your agent wrote:" is the customer talking.
            if re.search(r"\d:\d\d|@", head):
                break
        if not _QUOTED.match(line):
            kept.append(line)
    return text if len(kept) == len(lines) else "\n".join(kept).strip() or text
