"""What the nodes work with: a store, a chat model and a pack."""

from functools import cached_property
from pathlib import Path

from najimi.models.chat import Chat
from najimi.packs.pack import Pack, load_pack
from najimi.packs.router import Router
from najimi.stores.store import Store


class Desk:
    def __init__(self, store: Store, chat: Chat, pack: str | Path | None = None) -> None:
        self.store = store
        self.chat = chat
        self.settings = store.settings
        self._pack = pack or store.settings.pack

    @cached_property
    def pack(self) -> Pack:
        return load_pack(self._pack)

    @cached_property
    def router(self) -> Router:
        return Router(self.pack, self.store.embedder.documents)
