"""Finds phone numbers and email addresses, which identify a person by themselves."""

import re

from najimi.text.spelling import narrow

_CONTACT = re.compile(
    r"\d(?:[ ()-]{0,2}\d){8,20}|(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}",
    re.ASCII,
)
ISO_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")


def contacts_in(text: str) -> list[str]:
    return _CONTACT.findall(ISO_DATE.sub("/", narrow(text)))
