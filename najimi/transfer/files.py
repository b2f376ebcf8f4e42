"""Reads CSV, Excel, JSON lines and JSON as a stream of entries, each knowing where it stands."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import islice, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, TextIO
from zipfile import BadZipFile, ZipFile

from najimi.errors import InputError
from najimi.inputs import LONGEST_TEXT
from najimi.text.roles import bare, is_unsent, may_be_for_staff
from najimi.transfer.columns import IGNORE, TEXT_FIELDS, Columns, DoubtError

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

LARGEST_WHOLE = 512 * 2**20
"""Of a file that has to be read at once, unpacked."""
_LINES_ABOVE_HEADER = 20
_SEPARATORS = ",\t;|"
_STAFF = re.compile("staff|agent|team|admin|担当者|スタッフ|オペレーター")
_ZENDESKS_COLUMNS = {"requester", "requesterid", "subject"}


@dataclass(frozen=True)
class Entry:
    place: str
    value: object = None
    problem: str | None = None


def entries(path: Path, encoding: str, columns: Columns) -> Iterator[Entry]:
    readers: dict[str, Callable[[TextIO], Iterator[Entry]]]
    readers = {".jsonl": _lines, ".ndjson": _lines, ".json": _document}
    readers |= dict.fromkeys((".csv", ".tsv", ".txt"), partial(_table, columns))
    suffix = path.suffix.lower()
    if suffix not in (*readers, ".xlsx"):
        raise InputError(f"{path}: the name must end in {', '.join(readers)} or .xlsx.")
    try:
        if suffix == ".xlsx":
            yield from _workbook(columns, path)
            return
        if suffix == ".json" and path.stat().st_size > LARGEST_WHOLE:
            raise InputError(f"A .json file may have {LARGEST_WHOLE >> 20} MB. Use JSON lines.")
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
    above, separator, names = _header(columns, file)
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
        yield from _row(place, names, cells)


def _row(place: str, names: list[str], cells: list[str]) -> Iterator[Entry]:
    if any(cell.strip() for cell in cells[len(names) :]):
        yield Entry(place, problem="It has more cells than the header. Is a text unquoted?")
    elif any(map(str.strip, cells)) and cells != names:
        pairs = zip_longest(names, map(str.strip, cells[: len(names)]), fillvalue="")
        yield Entry(place, {name: cell for name, cell in pairs if name})


def _header(columns: Columns, file: TextIO) -> tuple[int, str, list[str]]:
    """The first line that names a column of text. Any above it are titles."""
    tried = []
    for number, line in enumerate(islice(file, _LINES_ABOVE_HEADER), 1):
        for separator in sorted(_SEPARATORS, key=line.count, reverse=True):
            cells = csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True)
            if _is_a_header(columns, names := next(cells, [])):
                return number, separator, names
            tried.append(names)
    raise _no_header(columns, tried)


def _no_header(columns: Columns, tried: Iterable[list[str]]) -> InputError:
    """Tells a table that lacks a header from one whose header lacks a column of text."""
    names = max(tried, key=lambda row: sum(bool(columns.field_of(it)) for it in row), default=[])
    if {*map(bare, names)} >= _ZENDESKS_COLUMNS:
        return InputError(
            "It looks like Zendesk's CSV of tickets, which has no comments. Import Zendesk's JSON"
            " export, or take one column as the customer's words:"
            " --map Subject=content --map role:=user --map Id=thread."
        )
    needed = (
        "Messages need the columns role and content; facts need fact."
        " Name yours with --map COLUMN=content."
    )
    if sum(bool(columns.field_of(it)) for it in names) < 2:
        return InputError(f"There is no header. {needed}")
    return InputError(f"None of the columns {', '.join(names)[:300]} holds the text. {needed}")


def _is_a_header(columns: Columns, names: list[str]) -> bool:
    fields = {columns.field_of(name) for name in names}
    if not ("fact" in fields or (fields & TEXT_FIELDS and len(fields - {None}) > 1)):
        return False
    if twice := [it for it, count in Counter(names).items() if count > 1 and columns.field_of(it)]:
        raise InputError(f"Two columns are named {twice[0]!r}. Rename one.")
    return True


def _workbook(columns: Columns, path: Path) -> Iterator[Entry]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        with ZipFile(path) as archive:
            if sum(it.file_size for it in archive.infolist()) > LARGEST_WHOLE:
                raise InputError(f"A workbook may unpack to {LARGEST_WHOLE >> 20} MB. Use CSV.")
        book = CalamineWorkbook.from_path(path)
        shown = [it.name for it in book.sheets_metadata if it.visible == SheetVisibleEnum.Visible]
        sheets = {it: book.get_sheet_by_name(it) for it in shown}
    except (BadZipFile, CalamineError):
        raise InputError("It is not an Excel workbook, or has a password.") from None
    for hidden in (it for it in book.sheet_names if it not in sheets):
        columns.pass_over(f"hidden sheet {hidden}")
    tables, tried = 0, []
    for title, sheet in sheets.items():
        cells = [[_cell(it) for it in row] for row in sheet.to_python(False)]
        tried += (top := cells[:_LINES_ABOVE_HEADER])
        is_wanted = columns.mapped(f"sheet {title}") != IGNORE
        if is_wanted and (names := next((it for it in top if _is_a_header(columns, it)), None)):
            tables += 1
            yield from _sheet(columns, sheet, cells, names)
        elif cells:
            columns.pass_over(f"sheet {title}")
    if not tables:
        raise _no_header(columns, tried)


def _sheet(
    columns: Columns, sheet: "CalamineSheet", cells: list[list[str]], names: list[str]
) -> Iterator[Entry]:
    """A sheet that `--map` names is read as a column of that name, with a yes in every row."""
    name, title = f"sheet {sheet.name}", sheet.name
    is_mapped = columns.mapped(name) is not None
    if not is_mapped and (may_be_for_staff(title) or is_unsent(title) or _STAFF.match(bare(title))):
        raise DoubtError(
            f'The sheet {title!r} may not be for customers. Pass --map "{name}=private" to keep'
            f' it as notes, --map "{name}=public", or --map "{name}={IGNORE}" to leave it out.'
        )
    start, filled = cells.index(names) + 1, _with_merged_cells(sheet, cells)
    read = [column for column, it in enumerate(names) if columns.field_of(it)]
    for number, (own, row) in enumerate(zip(cells[start:], filled[start:], strict=True), start + 1):
        if own != row and not any(own[column] for column in read):
            continue  # The lower part of a tall row.
        for entry in _row(f"{name}, row {number}", names, row):
            if is_mapped and isinstance(entry.value, dict):
                entry.value[name] = "yes"
            yield entry


def _with_merged_cells(sheet: "CalamineSheet", cells: list[list[str]]) -> list[list[str]]:
    """Excel keeps a merged cell's value in its first row, and shows it beside all of them."""
    filled = [*map(list, cells)]
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in filled[top + 1 : bottom + 1]:
            if column < len(row):
                row[column] = cells[top][column]
    return filled


def _cell(value: object) -> str:
    """Excel keeps 15 digits of a number, so a longer one shows its exponent, and is refused."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value)) if abs(value) < 1e15 else f"{value:E}"
    return str(value)
