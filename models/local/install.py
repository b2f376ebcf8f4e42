"""Download a model and convert it, once."""

import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from najimi.errors import ModelError
from najimi.models.local import conversions
from najimi.models.local.checkpoint import Checkpoint
from najimi.models.local.defaults import REVISIONS

_SETTINGS_FILES = [
    "config.json",
    "generation_config.json",
    "modules.json",
    "sentence_bert_config.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "*Pooling/config.json",
]
_WEIGHT_FILES = ["model*.safetensors"]


def install(
    name: str,
    cache_dir: Path,
    check: Callable[[Checkpoint], None],
    convert: Callable[[Checkpoint, Path], None],
) -> Path:
    """The converted model's folder. `check` sees the settings before any weights are fetched."""
    try:
        if ready := conversions.find_conversion(name, cache_dir):
            return ready
        home = conversions.model_home(name, cache_dir)
        home.mkdir(parents=True, exist_ok=True)
        with FileLock(home / "lock"):
            if ready := conversions.find_conversion(name, cache_dir):
                return ready
            checkpoint, revision = _fetch(name, check)
            target = conversions.conversion_path(name, cache_dir, revision)
            _convert_atomically(checkpoint, convert, target)
            return target
    except (ModelError, OSError) as error:
        raise ModelError(f"Cannot load the local model {name}: {error}.") from error
    except (KeyError, TypeError, ValueError) as error:
        raise ModelError(f"Cannot read the files of the local model {name}: {error!r}.") from error


def _fetch(name: str, check: Callable[[Checkpoint], None]) -> tuple[Checkpoint, str]:
    folder = conversions.local_folder(name)
    checkpoint = Checkpoint(folder or _download(name, _SETTINGS_FILES))
    check(checkpoint)
    if not (checkpoint.folder / "tokenizer.json").exists():
        raise ModelError("it has no tokenizer.json")
    if folder:
        return checkpoint, conversions.folder_revision(folder)
    _download(name, _WEIGHT_FILES)
    return checkpoint, checkpoint.folder.name


def _download(name: str, patterns: list[str]) -> Path:
    # Imported here because a converted model needs no hub client.
    from huggingface_hub import constants, errors, snapshot_download

    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        return Path(snapshot_download(name, revision=REVISIONS.get(name), allow_patterns=patterns))
    except errors.GatedRepoError as error:
        raise ModelError("it is gated: accept its terms and set HF_TOKEN") from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise ModelError("there is no folder or Hugging Face model of that name") from error
    except errors.LocalEntryNotFoundError as error:
        cause = _first_line(error.__cause__ or error)
        raise ModelError(
            f"it is not downloaded, and Hugging Face is out of reach ({cause})"
        ) from error
    except Exception as error:  # The hub lets its HTTP and transfer libraries' own errors through.
        raise ModelError(f"the download failed ({_first_line(error)})") from error


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def _convert_atomically(
    checkpoint: Checkpoint, convert: Callable[[Checkpoint, Path], None], target: Path
) -> None:
    unfinished = target.with_name("unfinished")
    shutil.rmtree(unfinished, ignore_errors=True)  # A killed conversion leaves one behind.
    unfinished.mkdir()
    try:
        convert(checkpoint, unfinished)
        shutil.copyfile(checkpoint.folder / "tokenizer.json", unfinished / "tokenizer.json")
        unfinished.rename(target)
    finally:
        shutil.rmtree(unfinished, ignore_errors=True)
