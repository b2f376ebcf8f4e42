"""The vectors of a pack's own texts, kept on disk because a hosted embedder charges for each."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from najimi.stores.db.ledger import batches
from najimi.stores.records import new_id
from najimi.stores.vectors.chroma import Vectors
from najimi.stores.vectors.embedder_signature import Signature

BATCH_SIZE = 50
"""Gemini's free tier counts each text against 100 a minute, and turns need some of those."""


def vectors_of(
    texts: Sequence[str], path: Path, made_by: Signature, embed: Callable[[Sequence[str]], Vectors]
) -> Vectors:
    """What was embedded before a failure is kept, so a rate limit only slows the job down."""
    keys = [hashlib.sha256(text.encode()).hexdigest() for text in texts]
    saved = _load(path, made_by)
    known = {key: saved[key] for key in keys if key in saved}
    missing = [it for it in dict(zip(keys, texts, strict=True)).items() if it[0] not in known]
    try:
        for batch in batches(missing, BATCH_SIZE):
            made = embed([text for _, text in batch])
            known.update(zip((key for key, _ in batch), made, strict=True))
    finally:
        if known.keys() - saved.keys():
            _save(path, made_by, known)
    return np.array([known[key] for key in keys])


def _load(path: Path, made_by: Signature) -> dict[str, Vectors]:
    with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(path) as saved:
        if made_by.matches(made_by.replace(probe=tuple(saved["probe"].tolist()))):
            return dict(zip(saved["keys"].tolist(), saved["vectors"], strict=True))
    return {}


def _save(path: Path, made_by: Signature, known: dict[str, Vectors]) -> None:
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(f"{new_id()}.npz")
        np.savez(unfinished, keys=[*known], vectors=[*known.values()], probe=made_by.probe)
        unfinished.replace(path)
