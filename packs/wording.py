"""What a pack says to the customer: templates in English and Japanese."""

import re
from collections.abc import Mapping
from datetime import date
from functools import reduce
from typing import Annotated, Self

from pydantic import AfterValidator, StringConstraints, model_validator

from najimi.errors import InputError
from najimi.packs.expression import field_of
from najimi.packs.values import as_json
from najimi.packs.yaml_file import FileModel
from najimi.text.language import Language

_PLACEHOLDER = re.compile(r"\{(?P<path>\w+(?:\.\w+)*)(?P<date>:date)?\}")

NOT_GIVEN = {"en": "none", "ja": "なし"}

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


def _check_braces(template: str) -> str:
    if re.search("[{}]", _PLACEHOLDER.sub("", template)):
        raise ValueError("braces must hold {name}, {name.field} or {name.field:date}")
    return template


Template = Annotated[Text, AfterValidator(_check_braces)]


class Wording(FileModel):
    """Written as `en` and `ja`, as one of them, or as plain text that serves both."""

    en: Template | None = None
    ja: Template | None = None

    @model_validator(mode="before")
    @classmethod
    def _accept_plain_text(cls, value: object) -> object:
        return {"en": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _require_a_language(self) -> Self:
        if not self.en and not self.ja:
            raise ValueError("give the text under 'en', 'ja' or both")
        return self

    @property
    def names(self) -> set[str]:
        found = _PLACEHOLDER.finditer(f"{self.en} {self.ja}")
        return {placeholder["path"].partition(".")[0] for placeholder in found}

    def shows(self, name: str, language: Language) -> bool:
        found = _PLACEHOLDER.finditer(self._template(language))
        return any(placeholder["path"].partition(".")[0] == name for placeholder in found)

    def _template(self, language: Language) -> str:
        return ((self.ja or self.en) if language == "ja" else (self.en or self.ja)) or ""

    def render(self, scope: Mapping[str, object], language: Language) -> str:
        """Substitute in one pass, so that braces inside a value stay as they are."""
        template = self._template(language)
        return _PLACEHOLDER.sub(lambda found: _fill(found, scope, language), template)


def label_key(name: str) -> str:
    """Where a scope holds the label of the option that was chosen for `name`."""
    return f"{name}.label"


def _fill(placeholder: re.Match[str], scope: Mapping[str, object], language: Language) -> str:
    path = placeholder["path"]
    whole: object = scope
    value = as_json(scope[path] if path in scope else reduce(field_of, path.split("."), whole))
    if isinstance(value, Mapping):
        value = field_of(value, language)
        if value == NOT_GIVEN[language]:
            return str(value)
    if value is None:
        raise InputError(f"{placeholder[0]} has no value")
    if placeholder["date"]:
        day = date.fromisoformat(str(value)[:10])
        if language == "ja":
            return f"{day.year}年{day.month}月{day.day}日"
        return f"{day:%B} {day.day}, {day.year}"
    if isinstance(value, list):
        return ("、" if language == "ja" else ", ").join(map(str, value))
    return str(value)
