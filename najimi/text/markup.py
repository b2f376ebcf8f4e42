"""The text of a message that came as HTML."""

import re
from html import unescape

from najimi.errors import InputError

_TAG = re.compile(r"</(?:p|div|span|a|b|i|strong|em|li|td|h\d|font|body)>|<br ?/?>", re.IGNORECASE)
_LINE_BREAK = re.compile(r"""[^\s"'`「(]<br ?/?>|<br ?/?>[^\s"'`」).,]""", re.IGNORECASE)
_ELEMENT = re.compile(
    r"""(?<!["'`「])<(/?)(p|div|span|a|b|i|u|s|strong|em|small|su[bp]|code|font|ul|ol|li|h\d)"""
    r"(?: [\w-]{1,30}=[^<>]{0,2000})?>",
    re.IGNORECASE,
)
_ANY_TAG = re.compile(r"<[a-z/!]", re.IGNORECASE)
_ENTITY = re.compile(r"&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z]{2,8});", re.IGNORECASE)
_QUOTED = re.compile(r"""["'`「]&#?\w{1,8};["'`」]""")
_ADDRESS = re.compile(r"<(?=[\w.+-]{1,64}@|https?://)")
_BLOCKS = ["p", "div", "br", "li", "tr", "h1", "h2", "h3", "h4", "blockquote", "pre"]


def is_html(text: str) -> bool:
    """A customer who writes about a tag quotes it, or leaves it unpaired in mid-sentence."""
    bare = text.strip()
    is_wrapped = bare.startswith("<") or bare.endswith(">") or bool(_LINE_BREAK.search(bare))
    if is_wrapped and _TAG.search(bare):
        return True
    tags = {(slash, name.lower()) for slash, name in _ELEMENT.findall(bare)}
    if any(("", name) in tags for slash, name in tags if slash):
        return True
    is_escaped = any(unescape(it) != it for it in _ENTITY.findall(bare))
    return is_escaped and not _QUOTED.search(bare)


def text_of(html: str) -> str:
    from bs4 import BeautifulSoup, ParserRejectedMarkup

    if not _ANY_TAG.search(html):
        return _without_entities(html)
    try:
        page = BeautifulSoup(f"<div>{_ADDRESS.sub('&lt;', html)}</div>", "html.parser")
    except ParserRejectedMarkup:
        raise InputError("Its HTML is too broken to read.") from None
    for link in page.select("a[href^=http]"):
        if link.string and link["href"] != link.string:
            link.string = f"{link.string} ({link['href']})"
    lines = [""]
    for it in page.descendants:
        if any(getattr(tag, "name", None) in _BLOCKS for tag in (it, it.previous_sibling)):
            lines.append("")
        # Comments, scripts and styles are strings of other kinds.
        if type(it).__name__ == "NavigableString":
            lines[-1] += str(it)
        elif getattr(it, "name", None) == "td":
            lines[-1] += " "
    return "\n".join(filter(None, (re.sub(r"[ \t\r\xa0]+", " ", it).strip() for it in lines)))


def _without_entities(text: str) -> str:
    """Only whole ones, since `unescape` also finds © in a link's `&copy=1`."""
    return _ENTITY.sub(lambda it: unescape(it[0]), text).replace("\xa0", " ")
