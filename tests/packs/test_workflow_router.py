import re
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import yaml

from najimi.models.local import DEFAULT_EMBEDDER
from najimi.packs.pack import load_pack
from najimi.packs.router import MAX_SENTENCES, Router
from najimi.settings import Settings

PACK = load_pack(None)
REFUND = "refund"


class BagOfWords:
    def __init__(self):
        self.batches = []

    def __call__(self, texts):
        self.batches.append(len(texts))
        vectors = np.full((len(texts), 2048), 1e-6)
        for row, text in zip(vectors, texts, strict=True):
            for word in re.findall(r"[a-z]+|\w", text.lower()):
                row[zlib.crc32(word.encode()) % len(row)] += 1
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def choose(router, embed, message, task=None):
    workflow = router.route(message, embed([message])[0], task).workflow
    return workflow.name if workflow else "none"


@pytest.mark.parametrize(
    ("message", "task", "expected"),
    [
        ("Hello! My name is Alex. I live in Nagoya. I need an invoice.", None, "invoice"),
        ("Thanks!", REFUND, "none"),
        ("ＯＲＤ－１００２？", "invoice", "invoice"),
        ("And ORD-1002?", "invoice", "invoice"),
        ("I need an invoice for ORD-1002", "refund", "invoice"),
        ("ORD-1002", None, "none"),
        ("ORD-1002", "since_removed", "none"),
        ("How long will that take?", REFUND, "refund_status"),
        ("Is it eligible?", REFUND, "refund"),
        ("Has it gone through yet?", REFUND, "refund_status"),
    ],
)
def test_the_task_in_hand_and_mixed_messages(message, task, expected):
    embed = BagOfWords()
    assert choose(Router(PACK, embed), embed, message, task) == expected


def test_examples_are_embedded_once_and_a_long_message_costs_little():
    embed = BagOfWords()
    router = Router(PACK, embed)
    assert embed.batches == []
    message = "Hello! " * 500 + "I need an invoice."
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: choose(router, embed, message), range(8))) == {"invoice"}
    assert sum(size > MAX_SENTENCES for size in embed.batches) == 1


@pytest.fixture(scope="module")
def real_embed():
    from najimi.models.local.embedder import LocalEmbeddings

    model = LocalEmbeddings(DEFAULT_EMBEDDER, Settings.load().cache_dir)
    return lambda texts: np.array(model.embed_documents(list(texts)))


@pytest.mark.local_model
@pytest.mark.parametrize(("name", "floor"), [("tuning", 0.95), ("more", 0.95)])
def test_accuracy_on_the_real_embedder(real_embed, name, floor):
    cases = yaml.safe_load(Path(__file__).with_name(f"routing_{name}.yaml").read_bytes())
    router = Router(PACK, real_embed)
    results = [
        (message, expected, choose(router, real_embed, message, task))
        for section, task in (("no_task", None), ("mid_task", REFUND))
        for expected, messages in cases[section].items()
        for message in messages
    ]
    wrong = [result for result in results if result[1] != result[2]]
    print(f"{name}: {len(results) - len(wrong)} of {len(results)}")
    assert len(wrong) <= (1 - floor) * len(results), wrong


@pytest.mark.local_model
def test_a_small_english_pack_routes_both_languages(real_embed, tmp_path):
    (tmp_path / "workflows").mkdir()
    for name, examples in {
        "password": ["I forgot my password", "Reset my password", "I can't log in"],
        "address": ["Change my delivery address", "Update my shipping address", "Ship elsewhere"],
    }.items():
        workflow = {"name": name, "version": 1, "description": examples[0], "examples": examples}
        text = yaml.safe_dump(workflow | {"steps": ["Help."]})
        (tmp_path / f"workflows/{name}.yaml").write_text(text)
    router = Router(load_pack(tmp_path), real_embed)
    expected = {
        "My password stopped working, can I get a new one?": "password",
        "パスワードを忘れてしまいました": "password",
        "Please send my parcel to a different address": "address",
        "配送先の住所を変更したいです": "address",
        "Lovely day, isn't it?": "none",
        "渋谷に住んでいます": "none",
    }
    assert {message: choose(router, real_embed, message) for message in expected} == expected


@pytest.mark.local_model
def test_only_a_request_for_a_person_hands_over(real_embed):
    router = Router(PACK, real_embed)
    asking = ["Get me a real human please", "サポートの人に代わって"]
    remarks = ["I'm a travel agent.", "Please get in touch by email.", "営業を担当しています。"]
    remarks += ["I work in human resources.", "妻と話してみます。"]
    assert [choose(router, real_embed, it) for it in asking] == ["person"] * 2
    assert [choose(router, real_embed, it) for it in remarks] == ["none"] * 5


@pytest.mark.local_model
def test_a_vague_follow_up_needs_a_task(real_embed):
    router = Router(PACK, real_embed)
    assert choose(router, real_embed, "How long does that take?", REFUND) == "refund_status"
    assert choose(router, real_embed, "When will it arrive?", REFUND) == "refund_status"
    assert choose(router, real_embed, "When will it arrive?") == "none"
