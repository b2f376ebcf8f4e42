"""Names the articles that a reply drew on. Code does it, so that no source is invented."""

from collections.abc import Sequence

from najimi.stores.records import Hit
from najimi.text.language import Language
from najimi.text.sentences import sentences
from najimi.text.terms import terms

_LEAD = {"en": "Source: ", "ja": "出典："}
_FEWEST_TERMS = {"en": 2, "ja": 6}
_LEAST_SHARE = 0.5


def citation(reply: str, message: str, hits: Sequence[Hit], language: Language) -> str:
    """An article was used if it gave a sentence most of the words that the customer did not."""
    asked = set(terms(message))
    news = [set(terms(sentence)) - asked for sentence in sentences(reply)]

    def was_used(hit: Hit) -> bool:
        held = set(terms(hit.text))
        return any(
            len(it & held) >= max(_FEWEST_TERMS[language], _LEAST_SHARE * len(it)) for it in news
        )

    titles = dict.fromkeys(
        str(hit.title) for hit in hits if hit.layer == "knowledge" and was_used(hit)
    )
    return f"{_LEAD[language]}{'; '.join(titles)}" if titles else ""
