"""A model as its publisher ships it: JSON settings and safetensors weights."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from najimi.errors import ModelError

Floats = NDArray[np.float32]

_DTYPES: dict[str, Any] = {"F32": np.float32, "F16": np.float16, "BF16": ml_dtypes.bfloat16}


class Checkpoint:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.config: dict[str, Any] = self.read_json("config.json")
        if not self.config:
            raise ModelError("it has no config.json")
        # Newer checkpoints nest the rotary settings.
        rotary = self.config.get("rope_parameters") or self.config.get("rope_scaling") or {}
        self.config.update(rotary | ({"rope_type": rotary["type"]} if "type" in rotary else {}))

    def read_json(self, name: str) -> Any:
        """A settings file's content, or an empty mapping if the model has no such file."""
        path = self.folder / name
        return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}

    def require(self, setting: str, *supported: object) -> None:
        """Refuse a model that our graph would compute wrongly."""
        value = self.config.get(setting)
        if value not in supported:
            raise ModelError(f"its architecture is not supported ({setting} is {value!r})")

    def __contains__(self, name: str) -> bool:
        return name in self._tensors

    def __getitem__(self, name: str) -> Floats:
        if name not in self._tensors:
            raise ModelError(f"its safetensors files have no weight named {name}")
        path, data_start, entry = self._tensors[name]
        if entry["dtype"] not in _DTYPES:
            raise ModelError(f"its weights are {entry['dtype']}, which is not supported")
        values = np.fromfile(
            path,
            _DTYPES[entry["dtype"]],
            count=int(np.prod(entry["shape"])),
            offset=data_start + entry["data_offsets"][0],
        )
        return values.reshape(entry["shape"]).astype(np.float32)

    @cached_property
    def _tensors(self) -> dict[str, tuple[Path, int, dict[str, Any]]]:
        # Only the headers are read, so that a conversion holds one tensor in memory at a time.
        tensors = {}
        for path in sorted(self.folder.glob("*.safetensors")):
            with path.open("rb") as file:
                header_size = int.from_bytes(file.read(8), "little")
                if not 0 < header_size < path.stat().st_size:
                    raise ModelError(f"{path.name} is damaged")
                for name, entry in json.loads(file.read(header_size)).items():
                    tensors[name] = (path, 8 + header_size, entry)
        return tensors
