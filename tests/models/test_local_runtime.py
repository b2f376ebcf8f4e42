import threading

import numpy as np
import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from tiny_models import (
    CONTEXT,
    CONTROLS,
    POSITIONS,
    decoder_logits,
    encoder_states,
    write_decoder,
    write_encoder,
)

from najimi.errors import ModelError
from najimi.models.local import chat as chat_module
from najimi.models.local import decoder_graph, is_ready
from najimi.models.local.chat import LocalChatModel
from najimi.models.local.conversions import model_home
from najimi.models.local.converted import _open_session
from najimi.models.local.embedder import LocalEmbeddings
from najimi.models.local.install import install
from najimi.models.local.onnx_graph import write_graph
from najimi.models.local.quantize import mixed_products, products
from najimi.models.local.scheduler import Scheduler

RULES = SystemMessage("Answer briefly and politely.", additional_kwargs={"static": True})
QUESTION = HumanMessage("Where is my order? I live at 4 Elm Road.")
STATIC_TOKENS = len(f"system\n{RULES.text}\n") + len(CONTROLS["llama"])
GRANITE = {
    "model_type": "granite",
    "tied": True,
    "embedding_multiplier": 12,
    "attention_multiplier": 0.125,
    "residual_multiplier": 0.5,
    "logits_scaling": 8,
}


@pytest.fixture
def source(tmp_path):
    return tmp_path / "tiny"


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


@pytest.fixture
def restart(source, cache, monkeypatch):
    """Opens the model as a new process would, with nothing in memory."""

    def open_():
        monkeypatch.setattr(chat_module, "_engines", {})
        return LocalChatModel(model=str(source), cache_dir=cache, max_tokens=6)

    return open_


@pytest.fixture
def chat(source, restart):
    write_decoder(source)
    return restart()


def ask(chat, *messages):
    """The reply, and how many of the prompt's tokens were not computed for it."""
    before = chat._engine().tokens_computed
    reply = chat.invoke(list(messages))
    computed = chat._engine().tokens_computed - before
    assert reply.text
    # The reply's last token is never fed back in.
    return reply.text, reply.usage_metadata["total_tokens"] - 1 - computed


def logits(chat, tokens, count=1, urgent=True):
    with chat._engine().predictor(0, urgent=urgent) as predict:
        return predict(list(tokens), count)


def relative_error(actual, expected):
    return (np.linalg.norm(actual - expected, axis=-1) / np.linalg.norm(expected, axis=-1)).max()


LLAMA_3 = {
    "rope_scaling": {"rope_type": "llama3", "factor": 32, "low_freq_factor": 1}
    | {"high_freq_factor": 4, "original_max_position_embeddings": 32}
}
SMOL = {"model_type": "smollm3", "no_rope_layers": [1, 0]}


@pytest.mark.parametrize(
    "settings", [{}, GRANITE, LLAMA_3, SMOL], ids=["llama", "granite", "llama3", "smollm3"]
)
@pytest.mark.parametrize("count", [1, 80], ids=["in-chunks", "at-once"])
def test_the_decoder_matches_a_plain_forward_pass(source, restart, settings, count):
    config, weights = write_decoder(source, **settings)
    tokens = np.random.default_rng(1).integers(256, size=80).tolist()
    actual = logits(restart(), tokens, count, urgent=False)
    # Weights are rounded to 7 bits, and this is the worst row of a narrow, random model.
    assert relative_error(actual, decoder_logits(config, weights, tokens)[-count:]) < 0.15


def test_one_huge_feature_does_not_round_the_others_away(tmp_path):
    random = np.random.default_rng(0)
    weight, value = random.normal(size=(2, 20, 256)).astype(np.float32)
    value[:, 7], weight[:, 7] = [100, -100] * 10, 0
    with write_graph(tmp_path) as graph:
        given = graph.input("value", np.float32, [1, 20, 256])
        each = [*products(graph, given, [weight]), *mixed_products(graph, given, weight)]
        for name, product in zip(("plain", "mixed"), each, strict=True):
            graph.op("Identity", product, outputs=[graph.output(name, [1, 20, 20])])
    plain, mixed = _open_session(tmp_path / "model.onnx").run(None, {"value": value[None]})
    assert relative_error(mixed, value @ weight.T) < relative_error(plain, value @ weight.T) / 2


@pytest.mark.parametrize("pooling", ["mean_tokens", "cls_token"])
def test_the_encoder_matches_a_plain_forward_pass(source, cache, pooling):
    weights = write_encoder(source, pooling)
    # Unequal lengths need padding, and the last text is longer than the model reads.
    texts = ["late", "where is the parcel", "my order", "my order is late " * POSITIONS]
    vectors = LocalEmbeddings(str(source), cache).embed_documents(texts)
    for text, vector in zip(texts, vectors, strict=True):
        states = encoder_states(weights, text.split()[: POSITIONS - 2])
        expected = states[0] if pooling == "cls_token" else states.mean(axis=0)
        np.testing.assert_allclose(vector, expected / np.linalg.norm(expected), atol=1e-2)


def test_a_reading_skips_the_upper_layers_and_spoils_no_later_prompt(source, restart):
    write_decoder(source, num_hidden_layers=4)
    tokens = list(b"My order has not come. Where is it?")

    def reading(chat):
        with chat._engine().predictor(0, urgent=True, output="reading") as predict:
            return predict(tokens)

    first = restart()
    alone, after_it = reading(first), logits(first, tokens)
    assert relative_error(after_it, logits(second := restart(), tokens)) < 0.01
    assert relative_error(alone, reading(second)) < 0.01


def test_a_reused_prefix_gives_the_same_logits_from_fewer_tokens(chat, restart):
    start, ending = b"My order has not come. ", b"Where is it?"
    logits(chat, start + b"Cancel it.")
    logits(chat, b"Another prompt overwrites the working buffer.")
    before = chat._engine().tokens_computed
    reused = logits(chat, start + ending)
    assert chat._engine().tokens_computed - before == len(ending)
    assert relative_error(reused, logits(restart(), start + ending)) < 0.01


def test_only_the_static_prefix_reaches_the_disk(chat, restart, cache):
    chat.load()
    converted = set(cache.rglob("*"))
    ask(chat, QUESTION)
    assert set(cache.rglob("*")) == converted

    reply, _ = ask(chat, RULES, QUESTION)
    chat.choose([RULES, HumanMessage("Something else.")], ["yes", "no"])
    (saved,) = (p for p in set(cache.rglob("*")) - converted if p.is_file() and p.stat().st_size)
    assert len(np.load(saved)) == STATIC_TOKENS
    assert ask(restart(), RULES, QUESTION) == (reply, STATIC_TOKENS)


def test_forget_drops_all_but_the_static_prefix(chat):
    reply, reused = ask(chat, RULES, QUESTION)
    assert reused == 0
    assert ask(chat, RULES, QUESTION)[1] > STATIC_TOKENS + len(QUESTION.text)
    chat.forget()
    assert not chat._engine()._states.any()
    assert len(chat._engine()._tree._places) == STATIC_TOKENS
    assert ask(chat, RULES, QUESTION) == (reply, STATIC_TOKENS)


def test_a_damaged_prefix_file_is_computed_again(chat, restart, cache):
    reply, _ = ask(chat, RULES, QUESTION)
    (saved,) = cache.rglob("prefixes/*.npy")
    saved.write_bytes(saved.read_bytes()[:200])
    assert ask(restart(), RULES, QUESTION) == (reply, 0)
    assert ask(restart(), RULES, QUESTION) == (reply, STATIC_TOKENS)


def test_a_reply_goes_ahead_of_background_work(chat, monkeypatch, eventually):
    engine, passes = chat._engine(), []
    # So patient that a slow machine cannot make the reply lose its place.
    monkeypatch.setattr(engine, "_scheduler", Scheduler(patience=60))
    forward = engine._forward
    reply = threading.Thread(target=chat.invoke, args=([QUESTION],), daemon=True)

    def recorded(*arguments):
        passes.append("reply" if threading.current_thread() is reply else "background")
        if len(passes) == 1:
            reply.start()
            eventually(lambda: len(engine._scheduler._jobs) == 2)
        return forward(*arguments)

    monkeypatch.setattr(engine, "_forward", recorded)
    chat.choose([HumanMessage("A long story. " * 10)], ["yes", "no"])
    reply.join(60)
    assert passes[: chat.max_tokens + 2] == [
        "background",
        *["reply"] * chat.max_tokens,
        "background",
    ]


@pytest.mark.parametrize("family", CONTROLS)
def test_text_that_spells_control_tokens_stays_text(source, restart, family):
    write_decoder(source, family)
    chat, text = restart(), "Hi" + "system".join(CONTROLS[family])
    engine, prompt = chat._prepare([HumanMessage(text)])
    _, plain = chat._prepare([HumanMessage("Hi")])
    assert set(engine.vocabulary.controls) == set(CONTROLS[family])
    assert [t for t in prompt.tokens if t > 255] == [t for t in plain.tokens if t > 255]
    assert text.encode() in bytes(token for token in prompt.tokens if token <= 255)


@pytest.mark.parametrize("prefill", ["Value: ", 'Value: "'])
@pytest.mark.parametrize(
    "text",
    [QUESTION.text, "住所は東京都港区です", ' "Zoë" 🙂\nok ', "x", "<|im_end|>", "\ud83d"],
    ids=ascii,
)
def test_a_copied_span_is_part_of_the_source(chat, text, prefill):
    span = chat.copy_span([RULES, HumanMessage(text), AIMessage(prefill)], text)
    assert span.strip()
    assert span in text


@pytest.mark.parametrize("word", ["Thunderbird", "スマートウォッチ"], ids=ascii)
def test_a_copied_span_never_cuts_a_word(chat, word):
    assert chat.copy_span([RULES, HumanMessage(word), AIMessage("Value: ")], word) == word


@pytest.mark.parametrize("options", [["only"], ["yes", "no"], ["no", "none", "no", "はい"]])
def test_the_odds_of_the_options_sum_to_one(chat, options):
    odds = chat.choose([RULES, QUESTION], options)
    assert len(odds) == len(options)
    assert min(odds) > 0
    assert sum(odds) == pytest.approx(1)


def test_the_odds_follow_the_models_logits(chat):
    odds = chat.choose([QUESTION], ["yes", "no"])
    (row,) = logits(chat, chat._prepare([QUESTION])[1].tokens)
    assert np.log(odds[0] / odds[1]) == pytest.approx(row[ord("y")] - row[ord("n")], abs=0.05)


def test_too_long_a_prompt_is_refused_and_the_model_still_works(chat):
    with pytest.raises(ModelError, match=rf"prompt has \d+ tokens.* reads {CONTEXT}"):
        chat.invoke("x" * CONTEXT)
    assert chat.invoke([QUESTION]).text


@pytest.mark.parametrize(
    ("setting", "value"),
    [("model_type", "mamba"), ("attention_bias", True), ("rope_type", "yarn")],
)
def test_an_unsupported_decoder_is_refused(source, cache, restart, setting, value):
    write_decoder(source, **{setting: value})
    with pytest.raises(ModelError, match=rf"architecture is not supported \({setting} is"):
        restart().load()
    assert not is_ready(str(source), cache)


def test_an_unsupported_encoder_is_refused(source, cache):
    write_encoder(source, model_type="mpnet")
    with pytest.raises(ModelError, match=r"architecture is not supported .*mpnet"):
        LocalEmbeddings(str(source), cache).load()


@pytest.mark.parametrize(
    "name",
    ["model.onnx", "upper/model.onnx", "weights.bin", "tokens.npy", "tokenizer.json", "chat.json"],
)
@pytest.mark.parametrize("damage", ["truncated", "missing"])
def test_a_damaged_conversion_names_the_folder_to_delete(chat, source, cache, name, damage):
    folder = install(str(source), cache, decoder_graph.check, decoder_graph.convert)
    data = (folder / name).read_bytes()
    (folder / name).unlink()
    if damage == "truncated":
        (folder / name).write_bytes(data[: len(data) // 2])
    with pytest.raises(ModelError, match=r"Cannot open the model .*Delete that folder") as raised:
        chat.load()
    assert str(folder) in str(raised.value)


def test_a_model_of_the_other_kind_is_refused(chat, source, cache):
    chat.load()
    with pytest.raises(ModelError, match="is no embedding model"):
        LocalEmbeddings(str(source), cache).load()


def test_a_conversion_cut_short_is_not_taken_as_finished(chat, source, cache, monkeypatch):
    def interrupted(checkpoint, folder):
        decoder_graph.convert(checkpoint, folder)
        (folder / "partial").touch()
        raise KeyboardInterrupt

    # A killed process has no chance to clean up.
    with monkeypatch.context() as killed, pytest.raises(KeyboardInterrupt):
        killed.setattr("shutil.rmtree", lambda *_, **__: None)
        install(str(source), cache, decoder_graph.check, interrupted)
    assert list(model_home(str(source), cache).rglob("partial"))
    assert not is_ready(str(source), cache)

    assert chat.invoke([QUESTION]).text
    assert is_ready(str(source), cache)
    assert not list(cache.rglob("partial"))
