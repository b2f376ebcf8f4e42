"""What the nodes work with: a store, a chat model and a pack."""

from functools import cached_property, lru_cache
from pathlib import Path

from najimi.models.chat import Chat
from najimi.packs.library import Library
from najimi.packs.pack import Pack, load_pack
from najimi.packs.router import Router
from najimi.stores.store import Store


class Desk:
    def __init__(self, store: Store, chat: Chat, pack: str | Path | None = None) -> None:
        self.store = store
        self.chat = chat
        self.settings = store.settings
        self.sandboxed = False
        """Actions pass their gates as usual, and then are not run."""
        self.embed_lesson = lru_cache(maxsize=5000)(lambda text: store.embedder.query(text))
        self._pack = pack or store.settings.pack

    @cached_property
    def pack(self) -> Pack:
        return load_pack(self._pack)

    @property
    def pack_folder(self) -> Path:
        return self.store.folder / "packs" / self.pack.name

    @cached_property
    def router(self) -> Router:
        return Router(self.pack, self.store.embedder.documents)

    @cached_property
    def library(self) -> Library:
        return Library(self.pack.articles, self.pack_folder / "articles.npz", self.store.index)
