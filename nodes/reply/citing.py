"""Names the articles that a reply drew on. Code does it, so that no source is invented."""

from collections.abc import Sequence

from najimi.stores.records import Hit
from najimi.text.language import Language
from najimi.text.terms import terms

_LEAD = {"en": "Source: ", "ja": "出典："}
_SHARED_TERMS = {"en": 2, "ja": 6}


def citation(reply: str, hits: Sequence[Hit], language: Language) -> str:
    used = set(terms(reply))
    titles = dict.fromkeys(
        f"{hit.title} ({hit.id})"
        for hit in hits
        if hit.layer == "knowledge" and len(used & set(terms(hit.text))) >= _SHARED_TERMS[language]
    )
    return f"{_LEAD[language]}{'; '.join(titles)}" if titles else ""
