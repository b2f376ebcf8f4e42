"""Open a converted model."""

import json
import os
import re
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from najimi.errors import ModelError
from najimi.models.local.checkpoint import Floats

_KINDS = {"chat", "embedding", "reranker"}
_SURROGATE = re.compile("[\ud800-\udfff]")


class ConvertedModel:
    def __init__(self, folder: Path, kind: str, *later_parts: str) -> None:
        if any((folder / f"{other}.json").exists() for other in _KINDS - {kind}):
            raise ModelError(f"The local model {folder.parent.name} is no {kind} model.")
        try:
            self.settings: dict[str, Any] = json.loads((folder / f"{kind}.json").read_bytes())
            tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            tokenizer.padding = tokenizer.truncation = None
            self.tokenizer = tokenizer.compile()
            # Mapped, and outside the graph: only the rows of tokens in use ever reach memory.
            self._token_vectors = np.load(folder / "tokens.npy", mmap_mode="r")
            self.session = _open_session(folder / "model.onnx")
            self.later_sessions = [_open_session(folder / it / "model.onnx") for it in later_parts]
        except Exception as error:  # The runtime's and the tokenizer's errors share no other base.
            raise ModelError(
                f"Cannot open the model in {folder}: {error}. Delete that folder to convert again."
            ) from error

    def token_vectors(self, tokens: Any) -> Floats:
        return np.asarray(self._token_vectors[tokens], dtype=np.float32)


def well_formed(text: str) -> str:
    """The tokenizer refuses lone surrogates, which JSON and terminals can both deliver."""
    return _SURROGATE.sub("\ufffd", text)


def _open_session(path: Path) -> Any:
    # The runtime reads this variable as it is imported, before its switch below can be reached.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.log_severity_level = 3
    # A spinning thread takes a core from the other model and from other processes.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
