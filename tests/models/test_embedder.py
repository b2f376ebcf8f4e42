import threading
import time

import numpy as np
import pytest
from langchain_core.embeddings import Embeddings

from najimi.errors import InputError, ModelError
from najimi.models.embedder import Embedder
from najimi.settings import Settings


class Scripted(Embeddings):
    def __init__(self, embed):
        self.embed = embed
        self.batches = []

    def embed_documents(self, texts):
        self.batches.append(texts)
        return self.embed(texts)

    def embed_query(self, text):
        return self.embed_documents([text])[0]


def embedder(embeddings, **overrides):
    return Embedder(embeddings, Settings(_env_file=None, **overrides))


def test_rows_are_unit_length_and_zero_stays_zero():
    vectors = embedder(Scripted(lambda texts: [[3, 4], [0, 0]])).documents(("a", "b"))
    assert vectors.dtype == np.float32
    np.testing.assert_allclose(vectors, [[0.6, 0.8], [0, 0]])


def test_a_query_is_one_unit_vector_and_is_not_cached():
    embeddings = Scripted(lambda texts: [[0, 2]])
    subject = embedder(embeddings)
    assert subject.query("a").tolist() == subject.query("a").tolist() == [0, 1]
    assert embeddings.batches == [["a"], ["a"]]


def test_batches_hold_at_most_100_and_keep_their_order():
    embeddings = Scripted(lambda texts: [[int(text), 1] for text in texts])
    vectors = embedder(embeddings).documents([str(number) for number in range(230)])
    assert [len(batch) for batch in embeddings.batches] == [100, 100, 30]
    np.testing.assert_allclose(vectors[:, 0] / vectors[:, 1], range(230), rtol=1e-5)


def test_no_texts_need_no_model():
    assert len(embedder("nonesuch:model").documents([])) == 0


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ([[1, 2]], "1 vectors for 2 texts"),
        ([[1], [2], [3]], "3 vectors for 2 texts"),
        ([[1, 2], [1]], "one size"),
        ([[], []], "did not return vectors"),
        ([1, 2], "did not return vectors"),
        (None, "did not return vectors"),
        ([[1], [float("nan")]], "not finite"),
        ([[1], [float("inf")]], "not finite"),
    ],
)
def test_unusable_vectors_are_an_error(rows, cause):
    with pytest.raises(ModelError, match=cause):
        embedder(Scripted(lambda texts: rows)).documents(["a", "b"])


def test_the_size_cannot_change_between_calls():
    subject = embedder(Scripted(lambda texts: [[1] * len(texts[0])]))
    subject.documents(["abc"])
    with pytest.raises(ModelError, match="2 dimensions after 3"):
        subject.query("ab")


def test_an_embedder_that_hangs_times_out():
    released = threading.Event()
    with pytest.raises(ModelError, match="in time"):
        embedder(Scripted(lambda texts: released.wait()), model_timeout=0.05).query("a")
    released.set()


def test_an_object_is_named_by_its_class_and_model():
    embeddings = Scripted(list)
    assert embedder(embeddings).name == "Scripted"
    embeddings.model_name = "mini"
    assert embedder(embeddings).name == "Scripted:mini"


def test_a_local_object_matches_its_name_and_has_no_timeout(monkeypatch, tmp_path):
    from najimi.models.local.embedder import LocalEmbeddings

    monkeypatch.setattr(LocalEmbeddings, "embed_query", lambda *_: time.sleep(0.05) or [1])
    for given in ("local:some/model", LocalEmbeddings("some/model", tmp_path)):
        subject = embedder(given, model_timeout=0.001)
        assert subject.name == "local:some/model"
        assert subject.query("a").tolist() == [1]


def test_an_unknown_provider_is_named():
    with pytest.raises(ModelError, match="Cannot load nonesuch:model"):
        embedder("nonesuch:model").query("a")


def test_something_that_is_no_embedder_is_refused():
    with pytest.raises(InputError, match="LangChain object"):
        embedder(object())
