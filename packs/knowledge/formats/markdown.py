"""Reads Markdown, with or without front matter, and plain text."""

import re
import tomllib
from functools import cache
from html import escape
from itertools import groupby
from pathlib import Path

import yaml
from lxml.html import HtmlElement
from markdown_it import MarkdownIt

from najimi.packs.knowledge.article import Article
from najimi.packs.knowledge.formats import elements, main_content, publishing
from najimi.packs.knowledge.formats.source import text_of, web_address

_FRONT_MATTER = re.compile(
    r"\A\s*+---[ \t]*\n((?=[\w#\"']).{0,20000}?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL
)
_TOML_FRONT_MATTER = re.compile(r"\A\s*+\+\+\+\n(.{0,20000}?\n)\+\+\+(?:\n|\Z)", re.DOTALL)
_FIELD = re.compile(r"^(\w+):[ \t]+(.+)", re.MULTILINE)
_STYLING = re.compile(
    r"(?<=\))\{:? ?\.[\w .-]{1,100}\}|(?<!\\)\{:? ?[.#][A-Za-z][\w .#-]{0,100}\}$", re.MULTILINE
)
_CALLOUT = re.compile(r"(?<=> )\[!([A-Z]{3,9})\]")
# GitBook, Liquid and Markdoc write {% tag %}. Hugo writes {{% tag %}} or {{< tag >}}.
_TEMPLATE_TAG = re.compile(
    r"(?P<code>(?<![`\\])(?P<ticks>`++)[^\n]{1,1000}?(?<!`)(?P=ticks)(?!`)"
    r"|<(?P<element>pre|code)\b.{0,5000}?</(?P=element)>)"
    r"|\{%-? *raw *-?%\}(?P<raw>.{0,5000}?)\{%-? *endraw *-?%\}"
    r"|\{%-? *comment *-?%\}.{0,5000}?\{%-? *endcomment *-?%\}"
    r"|(?<!\\)(?:\{\{[%<]|\{%)(?P<tag>-?\s*+/?[A-Za-z][^{}]{0,1000}?)(?:[%>]\}\}|%\})",
    re.DOTALL,
)
_SHOWN_ATTRIBUTE = re.compile(r'\b(?:title|label|caption)="([^"]+)"|\burl="(https?://[^"\s]+)"')
# After a blank line, and not the first of a list.
_JAPANESE_HEADING = re.compile(r"(?:\A|(?<=\n\n))(?:[■◆](.{1,40})|【(.{1,40})】)(?=\n[^■◆])")
_TAG_NAME = re.compile(r"<([\w-]+)")
_OFTEN_UNCLOSED = {"br", "hr", "img", "source", "col", "a", "p", "div", "li", "tr", "td", "th"}


def read(path: Path, url: str | None) -> Article:
    fields, text = _split_front_matter(re.sub(r"\r\n?", "\n", text_of(path)))
    url = web_address(fields.get("url"), url) or url
    if any(publishing.holds_back(*field) for field in fields.items()):
        return Article("", [], left_out=("a draft",))
    if is_plain := path.suffix.lower() == ".txt":
        text = _JAPANESE_HEADING.sub(r"## \1\2", text)
    elif "{%" in text or "{{<" in text:
        text = _without_template_tags(text)
    root = parse(text, is_plain)
    title = fields.get("title") or elements.title_heading(root)
    return Article(title, elements.sections(root, title, url), url)


def parse(text: str, is_plain: bool) -> HtmlElement:
    """Plain text keeps its line breaks and its signs, but may still have headings and lists."""
    text = _CALLOUT.sub(lambda kind: f"{kind[1].title()}:", _STYLING.sub("", text))
    root = elements.parse(_as_html(text, is_plain))
    main_content.reveal(root)
    return root


def _without_template_tags(text: str) -> str:
    blocks = (it for it in _parser(False).parse(text) if it.type in ("fence", "code_block"))
    code = {number for block in blocks if block.map for number in range(*block.map)}
    parts = []
    for is_code, lines in groupby(enumerate(text.split("\n")), lambda line: line[0] in code):
        part = "\n".join(line for _, line in lines)
        parts.append(part if is_code else _TEMPLATE_TAG.sub(_what_a_tag_shows, part))
    return "\n".join(parts)


def _what_a_tag_shows(found: re.Match[str]) -> str:
    """A tab's title says which steps follow, and an embed is nothing but its address."""
    shown = _SHOWN_ATTRIBUTE.findall(found["tag"] or "")
    words = " ".join(f"{title}:" if title else f"<{url}>" for title, url in shown)
    return found["code"] or found["raw"] or (words and f"{words} ")


def _split_front_matter(text: str) -> tuple[dict[str, str], str]:
    fields = None
    if found := _TOML_FRONT_MATTER.match(text):
        fields = tomllib.loads(found[1])
    elif found := _FRONT_MATTER.match(text):
        try:
            fields = yaml.load(found[1], yaml.BaseLoader)  # As text, so `title: No` stays "No".
        except yaml.YAMLError:
            # People write `title: Refunds: the rules`, which YAML refuses.
            fields = {key: value.strip("\"' ") for key, value in _FIELD.findall(found[1])}
    if not (found and fields and isinstance(fields, dict)):
        return {}, text
    texts = {key: str(value) for key, value in fields.items() if isinstance(value, str | int)}
    return {key.lower(): " ".join(it.split()) for key, it in texts.items()}, text[found.end() :]


@cache
def _parser(is_plain: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": not is_plain, "breaks": is_plain, "maxNesting": 50})
    parser.enable(["table", "strikethrough"])
    if is_plain:
        parser.disable(["emphasis", "strikethrough", "escape", "code"])
    # Unsafe addresses are dropped later. Refused here, they would stay in the text.
    parser.validateLink = lambda url: True  # type: ignore[method-assign]
    return parser


def _as_html(text: str, is_plain: bool) -> str:
    parser = _parser(is_plain)
    tokens = parser.parse(text)
    closed = set(re.findall(r"</([\w-]+)", text))
    for token in (each for block in tokens for each in block.children or [block]):
        is_html = token.type in ("html_inline", "html_block") and not token.content.endswith("/>")
        if is_html and (tag := _TAG_NAME.match(token.content)):
            is_placeholder = tag[1].lower() not in _OFTEN_UNCLOSED and tag[1] not in closed
            if is_placeholder:  # Such as <your order number>, or a tag that is talked about.
                token.content = escape(token.content)
    return str(parser.renderer.render(tokens, parser.options, {}))
