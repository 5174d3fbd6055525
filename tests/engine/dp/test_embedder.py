import math

import numpy as np
import pytest
from tokenizers import Tokenizer

from memveil.engine.dp import UnavailableError, embedder
from memveil.engine.dp.embedder import DIMENSIONS, Embedder


def reference(text):
    """BERT with mean pooling, written out from the weights."""
    weights = embedder._tensors(embedder._download("model.safetensors"))
    ids = Tokenizer.from_file(str(embedder._download("tokenizer.json"))).encode(text).ids

    def linear(x, name):
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x, name):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    x = weights["embeddings.word_embeddings.weight"][ids] + weights["embeddings.position_embeddings.weight"][: len(ids)]
    x = norm(x + weights["embeddings.token_type_embeddings.weight"][0], "embeddings")
    for layer in (f"encoder.layer.{number}" for number in range(12)):
        q, k, v = (
            linear(x, f"{layer}.attention.self.{part}").reshape(-1, 12, 32).swapaxes(0, 1)
            for part in ("query", "key", "value")
        )
        attention = np.exp(q @ k.swapaxes(1, 2) / math.sqrt(32))
        seen = (attention / attention.sum(-1, keepdims=True) @ v).swapaxes(0, 1).reshape(x.shape)
        x = norm(x + linear(seen, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        hidden = linear(x, f"{layer}.intermediate.dense")
        hidden = hidden * (1 + np.vectorize(math.erf, otypes="f")(hidden / math.sqrt(2))) / 2
        x = norm(x + linear(hidden, f"{layer}.output.dense"), f"{layer}.output")
    return x.mean(0) / np.linalg.norm(x.mean(0))


def test_the_graph_computes_the_model(embed):
    assert np.allclose(embed(["I live in 上海."])[0], reference("I live in 上海."), atol=1e-4)


def test_a_translation_is_nearer_than_another_topic(embed):
    english, chinese, other = embed(["I have asthma", "我有哮喘", "The train is late"])
    assert english @ chinese > 0.8 > 0.3 > english @ other


def test_the_end_of_a_long_text_counts(embed):
    first, second = embed(["and " * 130 + ending * 20 for ending in ("my asthma ", "the train ")])
    assert first @ second < 0.99


def test_odd_texts_give_unit_vectors(embed):
    assert embed([]).shape == (0, DIMENSIONS)
    assert np.allclose(np.linalg.norm(embed(["", "\ud800", "\0"]), axis=1), 1)


def test_embeddings_are_cached_until_forgotten(monkeypatch):
    embed = Embedder()
    before = embed(["hello"])
    monkeypatch.setattr(embedder, "_network", lambda: pytest.fail("ran the model"))
    assert (embed(["hello"]) == before).all()
    embed.forget()
    with pytest.raises(pytest.fail.Exception):
        embed(["hello"])


def test_a_failed_download_is_one_clear_error(monkeypatch):
    def offline(*_, **__):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    with pytest.raises(UnavailableError, match="Cannot download the embedding model"):
        embedder._download("tokenizer.json")
