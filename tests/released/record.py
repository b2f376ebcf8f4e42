"""Pins a release. Run it with that release installed, and never again for the same version:

    PYTHONPATH=tests python tests/released/record.py VERSION

First copy the last release's `pack`, `script.yaml` and `photo.png` into
tests/stored/release-VERSION, and add the keys that are new.
"""

import json
import sys
from tempfile import TemporaryDirectory

from fakes import ScriptedModel, WordEmbeddings
from interface.surfaces import SURFACES
from record_data import record_data
from releases import STORED

from najimi import Assistant


def record_interface(folder):
    folder.mkdir()
    with (
        TemporaryDirectory() as data_dir,
        Assistant.open(data_dir, ScriptedModel(), WordEmbeddings()) as assistant,
    ):
        for name, describe in SURFACES.items():
            (folder / f"{name}.json").write_text(a_member_a_line(describe(assistant)), "utf-8")


def a_member_a_line(surface):
    owners = []
    for owner, members in sorted(surface.items()):
        lines = [f"\n    {json.dumps(name)}: {json.dumps(it)}" for name, it in members.items()]
        owners.append(f"  {json.dumps(owner)}: {{{','.join(lines)}\n  }}")
    return "{\n" + ",\n".join(owners) + "\n}\n"


if __name__ == "__main__":
    release = STORED / f"release-{sys.argv[1]}"
    record_interface(release / "interface")
    record_data(release)
