"""Reads CSV, Excel, JSON lines and JSON as a stream of entries, each knowing where it stands."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from najimi.errors import InputError
from najimi.inputs import LONGEST_TEXT
from najimi.transfer import workbooks
from najimi.transfer.columns import Columns
from najimi.transfer.tables import LINES_ABOVE_HEADER, Entry, find_header, no_header

LARGEST_DOCUMENT = 512 * 2**20
_LONGEST_HEADER = 10_000
_SEPARATORS = ",\t;|"


def entries(path: Path, encoding: str, columns: Columns) -> Iterator[Entry]:
    readers: dict[str, Callable[[TextIO], Iterator[Entry]]]
    readers = {".jsonl": _lines, ".ndjson": _lines, ".json": _document}
    readers |= dict.fromkeys((".csv", ".tsv", ".txt"), partial(_table, columns))
    suffix = path.suffix.lower()
    if suffix not in (*readers, ".xlsx"):
        raise InputError(f"{path}: the name must end in {', '.join(readers)} or .xlsx.")
    try:
        if suffix == ".xlsx":
            yield from workbooks.entries(columns, path)
            return
        if suffix == ".json" and path.stat().st_size > LARGEST_DOCUMENT:
            raise InputError(f"A .json file may have {LARGEST_DOCUMENT >> 20} MB. Use JSON lines.")
        with path.open(encoding=re.sub("(?i)^utf.?8$", "utf-8-sig", encoding), newline="") as file:
            yield from readers[suffix](file)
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
        if getattr(error, "msg", "") == "Extra data":  # Zendesk names its JSON lines .json.
            yield from _lines(io.StringIO(text))
            return
        where = f"line {error.lineno}: " if isinstance(error, json.JSONDecodeError) else ""
        raise InputError(f"{where}{_not_json(error)}") from None


def _not_json(error: Exception) -> str:
    return f"It is not JSON ({getattr(error, 'msg', 'too deep or too long')})."


def _table(columns: Columns, file: TextIO) -> Iterator[Entry]:
    top = list(islice(file, LINES_ABOVE_HEADER))
    tried = [_split(line[:_LONGEST_HEADER], it) for line in top for it in _SEPARATORS]
    if (header := find_header(columns, tried)) is None:
        raise no_header(columns, tried)
    line, separator = divmod(header.position, len(_SEPARATORS))
    above, delimiter = line + 1, _SEPARATORS[separator]
    csv.field_size_limit(max(csv.field_size_limit(), 2 * LONGEST_TEXT))
    lines = chain(top[above:], file)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t", strict=True)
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
        yield from header.entries(place, cells)


def _split(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=separator != "\t"), [])
