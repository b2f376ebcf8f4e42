"""Files that customers send, kept in the ledger by content hash, where a purge reaches them."""

import hashlib
import mimetypes
import re
from dataclasses import dataclass, field
from pathlib import Path

import sqlalchemy as sa

from najimi.errors import InputError
from najimi.stores.db import tables
from najimi.stores.db.ledger import Edit

LARGEST = 10 * 2**20
MOST_IN_A_MESSAGE = 4
_MEDIA_TYPE = re.compile(r"((image|audio)/[\w.+-]{1,80}|application/pdf)(;[ -~]{1,80})?", re.ASCII)


@dataclass(frozen=True)
class Attachment:
    """An image, a sound or a PDF."""

    content: bytes = field(repr=False)
    media_type: str

    def __post_init__(self) -> None:
        if not _MEDIA_TYPE.fullmatch(self.media_type):
            raise InputError("An attachment must be an image, a sound or a PDF.")
        if not 0 < len(self.content) <= LARGEST:
            raise InputError(f"An attachment must be between 1 byte and {LARGEST >> 20} MB.")

    @classmethod
    def read(cls, path: str | Path) -> "Attachment":
        try:
            with Path(path).expanduser().open("rb") as file:
                return cls(file.read(LARGEST + 1), mimetypes.guess_type(str(path))[0] or "")
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from None

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @property
    def providers_type(self) -> str:
        """Python and browsers say `audio/x-wav`, and Gemini knows only `audio/wav`."""
        return self.media_type.replace("/x-", "/").replace("/wave", "/wav")

    @property
    def kind(self) -> str:
        """As LangChain's content blocks name it."""
        return self.media_type.partition("/")[0].replace("application", "file")


def keep(edit: Edit, file: Attachment) -> None:
    if not edit.set(tables.attachments, {"digest": file.digest}, media_type=file.media_type):
        edit.insert(tables.attachments, digest=file.digest, **vars(file))


def drop_unused(edit: Edit) -> None:
    messages = tables.messages.c
    used = sa.select(messages.attachment).filter_by(customer=edit.customer)
    unused = tables.attachments.c.digest.not_in(used.where(messages.attachment.is_not(None)))
    edit.delete(tables.attachments, unused)
