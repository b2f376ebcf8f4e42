"""The text of a message that came as HTML."""

import re

from najimi.errors import InputError

_TAG = re.compile(r"</(?:p|div|span|a|b|i|strong|em|li|td|h\d|font|body)>|<br ?/?>", re.IGNORECASE)
_LINE_BREAK = re.compile(r"""[^\s"'`「(]<br ?/?>|<br ?/?>[^\s"'`」).,]""", re.IGNORECASE)
_ADDRESS = re.compile(r"<(?=[\w.+-]{1,64}@|https?://)")
_BLOCKS = ["p", "div", "br", "li", "tr", "h1", "h2", "h3", "h4", "blockquote", "pre"]


def is_html(text: str) -> bool:
    """A customer who writes about a tag does not open or end their message with one."""
    bare = text.strip()
    is_wrapped = bare.startswith("<") or bare.endswith(">") or bool(_LINE_BREAK.search(bare))
    return is_wrapped and _TAG.search(bare) is not None


def text_of(html: str) -> str:
    from bs4 import BeautifulSoup, ParserRejectedMarkup

    if "<" not in html and "&" not in html:
        return html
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
