"""The slots that every pack starts with. A judge or an operator may add others."""

import re
from dataclasses import dataclass

from najimi.stores.text import fold


@dataclass(frozen=True)
class Slot:
    name: str
    description: str
    many: bool = False
    importance: float = 0.6
    lasting: bool = False
    aliases: tuple[str, ...] = ()


REPLY_STYLES = ("concise", "detailed")

SLOTS = (
    Slot("name", "what the customer is called", False, 1.0, True,
         ("full_name", "preferred_name", "nickname", "名前", "氏名")),
    Slot("reply_style", "how long replies should be: concise or detailed", False, 1.0, True,
         ("response_style", "answer_style", "reply_length")),
    Slot("avoid_topics", "something not to bring up or suggest", True, 1.0, True,
         ("avoid_topic", "avoided_topics", "topics_to_avoid")),
    Slot("needs", "an accessibility, health, allergy or safety need", True, 1.0, True,
         ("need", "accessibility", "accessibility_need", "accessibility_needs", "allergy",
          "allergies", "アレルギー")),
    Slot("language", "the language to reply in", False, 0.9, True, ("preferred_language", "言語")),
    Slot("address", "where the customer lives", False, 0.9, True,
         ("home", "home_address", "residence", "location", "city", "home_city", "住所")),
    Slot("phone", "phone number", False, 0.9, True,
         ("phone_number", "telephone", "mobile", "電話", "電話番号")),
    Slot("email", "email address", False, 0.9, True, ("email_address", "e_mail", "メールアドレス")),
    Slot("contact_method", "how to get in touch", False, 0.8, False,
         ("contact", "contact_preference", "preferred_contact", "contact_channel", "連絡方法")),
    Slot("occupation", "job or studies", aliases=("job", "profession", "職業", "仕事")),
    Slot("plan", "subscription or membership", aliases=("subscription", "membership", "プラン")),
    Slot("devices", "a device or product that the customer owns", True, aliases=("device", "機器")),
    Slot("hobbies", "a pastime or interest", True, 0.5, aliases=("hobby", "interests", "趣味")),
)  # fmt: skip

_BY_NAME = {name: slot for slot in SLOTS for name in (slot.name, *slot.aliases)}


def find_slot(name: str) -> Slot:
    """The slot that a name or alias stands for. An unknown name is a slot with one value."""
    key = re.sub(r"[\W_]+", "_", fold(name)).strip("_")
    return _BY_NAME.get(key) or Slot(key, description="")
