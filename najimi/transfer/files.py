"""Reads CSV, JSON lines and JSON as a stream of entries, each knowing where it stands."""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO

from najimi.errors import InputError
from najimi.inputs import LONGEST_TEXT
from najimi.transfer.fields import TEXT_FIELDS, field_of

LARGEST_JSON = 512 * 2**20
_LINES_ABOVE_HEADER = 20
_SEPARATORS = ",\t;|"


@dataclass(frozen=True)
class Entry:
    place: str
    value: object = None
    problem: str | None = None


def entries(path: Path, encoding: str) -> Iterator[Entry]:
    readers = {".jsonl": _lines, ".ndjson": _lines, ".json": _document}
    readers |= dict.fromkeys((".csv", ".tsv", ".txt"), _table)
    if (read := readers.get(path.suffix.lower())) is None:
        raise InputError(f"{path}: the name must end in {', '.join(readers)}.")
    try:
        if read is _document and path.stat().st_size > LARGEST_JSON:
            raise InputError(f"A .json file may have {LARGEST_JSON >> 20} MB. Use JSON lines.")
        with path.open(encoding=re.sub("(?i)^utf.?8$", "utf-8-sig", encoding), newline="") as file:
            yield from read(file)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except UnicodeError:
        raise InputError(
            f"{path} is not {encoding} text. Name its encoding with --encoding:"
            " Japanese Excel saves cp932, and its Unicode Text is utf-16."
        ) from None
    except LookupError:
        raise InputError(f"There is no text encoding named {encoding!r}.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None


def _lines(file: TextIO) -> Iterator[Entry]:
    for number, line in enumerate(file, 1):
        try:
            if line.strip():
                yield Entry(f"line {number}", json.loads(line))
        except (ValueError, RecursionError) as error:
            yield Entry(f"line {number}", problem=_not_json(error))


def _document(file: TextIO) -> Iterator[Entry]:
    text = file.read()
    try:
        yield Entry("", json.loads(text))
    except (ValueError, RecursionError) as error:
        where = f"line {error.lineno}: " if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"{where}{_not_json(error)} JSON lines go in a .jsonl file.") from None


def _not_json(error: Exception) -> str:
    return f"It is not JSON ({getattr(error, 'msg', 'too deep or too long')})."


def _table(file: TextIO) -> Iterator[Entry]:
    above, separator, names = _header(file)
    csv.field_size_limit(max(csv.field_size_limit(), 2 * LONGEST_TEXT))
    reader = csv.reader(file, delimiter=separator, skipinitialspace=separator != "\t", strict=True)
    while True:
        place = f"line {above + reader.line_num + 1}"
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            reach = f"line {above + reader.line_num}"
            yield Entry(place, problem=f"Check the quotation marks up to {reach}: {error}.")
            continue
        if any(cell.strip() for cell in cells[len(names) :]):
            yield Entry(place, problem="It has more cells than the header. Is a text unquoted?")
        elif any(map(str.strip, cells)) and cells != names:
            yield Entry(place, dict(zip(names, map(str.strip, cells), strict=False)))


def _header(file: TextIO) -> tuple[int, str, list[str]]:
    """The first line that names a column of text. Any above it are titles."""
    for number, line in enumerate(islice(file, _LINES_ABOVE_HEADER), 1):
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            cells = csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True)
            names = next(cells, [])
            fields = {field_of(name) for name in names}
            if "fact" in fields or (fields & TEXT_FIELDS and len(fields - {None}) > 1):
                return number, separator, names
    raise InputError(
        "There is no header. Messages need the columns role and content; facts need fact."
    )
