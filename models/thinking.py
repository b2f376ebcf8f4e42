"""Takes out the reasoning that some models write into their answer, as `<think>...</think>`."""

import re

_TAGS = ("<think>", "<thinking>", "<thought>")
_OPENING = re.compile("|".join(_TAGS))
_CLOSING = re.compile("|".join(tag.replace("<", "</") for tag in _TAGS))
_LONGEST_TAG = len("</thinking>")


def after_thinking(answer: str) -> str:
    """For a JSON answer. The opening tag may be missing, when a chat template has written it."""
    closing = _CLOSING.search(answer)
    is_json_already = answer.lstrip().startswith(("{", "```"))
    return answer[closing.end() :] if closing and not is_json_already else answer


class ThinkingFilter:
    """For a streamed reply, whose tags may be split between pieces."""

    def __init__(self) -> None:
        self._held = ""
        self._has_spoken = False
        self._has_thought = False

    def feed(self, piece: str) -> str:
        """The text that is now known to be no reasoning."""
        searched = max(len(self._held) - _LONGEST_TAG, 0)
        shown, rest = "", self._held + piece
        while opening := _OPENING.search(rest):
            shown, rest = shown + rest[: opening.start()], rest[opening.start() :]
            if not (closing := _CLOSING.search(rest, searched)):
                self._held = rest
                return self._spoken(shown)
            rest, searched, self._has_thought = rest[closing.end() :], 0, True
        tail = rest[rest.rfind("<") :] if "<" in rest else ""
        self._held = tail if any(tag.startswith(tail) for tag in _TAGS) else ""
        return self._spoken(shown + rest.removesuffix(self._held))

    def rest(self) -> str:
        """A tag that is never closed is only a word, unless the reply began with it."""
        return self._held if self._has_spoken else ""

    def _spoken(self, text: str) -> str:
        if self._has_thought and not self._has_spoken:
            text = text.lstrip()
        self._has_spoken = self._has_spoken or bool(text.strip())
        return text
