"""Zeroes the unused middle of each page of a SQLite file. It is run as a script.

`secure_delete` zeroes a deleted row, but when SQLite moves rows between pages it can leave old
copies in that gap. `VACUUM` clears them by writing the whole file again, and this writes only the
gaps that hold something. The layout is in sqlite.org/fileformat2.html, "B-tree Pages".

It has a process of its own, because closing a file drops all of a process's locks on it.
"""

import os
import struct
import sys

HEADER_SIZES = {2: 12, 5: 12, 10: 8, 13: 8}
MOST_PAGES = 2**25
"""Other pages start with a page number, whose first byte cannot look like a kind below this."""


def wipe(path: str, lock_holder: int) -> None:
    with open(path, "r+b") as file:  # noqa: PTH123 - importing pathlib doubles the start-up time
        (size,) = struct.unpack_from(">H", file.read(100), 16)
        size = 65536 if size == 1 else size
        start = file.seek(size)  # The first page holds the schema, and no rows.
        while page := file.read(size):
            if header := HEADER_SIZES.get(page[0]):
                cells, content = struct.unpack_from(">HH", page, 3)
                first, last = header + 2 * cells, content or size
                if first < last <= size and page.count(0, first, last) < last - first:
                    if os.getppid() != lock_holder:
                        sys.exit("The process that held the write lock has died.")
                    file.seek(start + first)
                    file.write(bytes(last - first))
                    file.flush()
                    file.seek(start + size)
            start += size
        os.fsync(file.fileno())


if __name__ == "__main__":
    wipe(sys.argv[1], int(sys.argv[2]))
