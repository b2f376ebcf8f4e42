import json

import pytest


@pytest.fixture
def load(memory, tmp_path):
    def load_(content, name="in.csv", **options):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return memory.import_file(tmp_path / name, **{"judge": False, **options})

    return load_
