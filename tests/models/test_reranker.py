import json

import pytest

from najimi.errors import ModelError
from najimi.models.local.reranker import Reranker
from najimi.settings import Settings

TEXTS = [
    "Berlin has a population of 3.5 million.",
    "Berlin is known for its museums.",
    "Bees make honey.",
    # Long enough for distances that DeBERTa groups on its log scale.
    "The river runs past the old mill. " * 24 + "About four million people live in Berlin.",
]


# Each text's logit less the first's, from the transformers library at full precision.
@pytest.mark.local_model
@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("mixedbread-ai/mxbai-rerank-xsmall-v1", [0, -3.04, -5.56, -1.61]),
        ("cross-encoder/ms-marco-MiniLM-L6-v2", [0, -12.98, -19.81, -10.11]),
    ],
)
def test_a_converted_reranker_scores_as_the_original_does(name, expected):
    reranker = Reranker(name, Settings.load().cache_dir)
    logits = reranker.scores("How many people live in Berlin?", TEXTS)
    assert [*(logits - logits[0])] == pytest.approx(expected, rel=0.03, abs=0.2)


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        ({"architectures": ["BertModel"]}, "architectures"),
        ({"architectures": ["DebertaV2ForSequenceClassification"]}, "pos_att_type"),
    ],
)
def test_a_model_that_would_be_scored_wrongly_is_refused(tmp_path, config, cause):
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(ModelError, match=cause):
        Reranker(str(tmp_path), tmp_path / "cache")
