import os
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from ecb.errors import InputError
from ecb.labeling.job import Job
from ecb.labeling.run import run
from ecb.tables.encoding import Encoder
from ecb.tables.options import Options
from ecb.tables.text import embed_ahead, load_sentence_model
from ecb.tables.vector_cache import cached_vectors

onnx = pytest.importorskip("onnx")
tokenizers = pytest.importorskip("tokenizers")
hub = pytest.importorskip("huggingface_hub")

WORDS = {"?": [0, 0, 1], "cat": [3, 0, 0], "kitten": [3, 1, 0], "car": [0, 4, 0]}
FRAME = pd.DataFrame({"note": pd.array(["cat", "car", None, "cat", "kitten"], "string")})


def write_model(folder, words=WORDS):
    """A network that looks each token up in a table."""
    (folder / "onnx").mkdir(parents=True, exist_ok=True)
    vocabulary = tokenizers.models.WordLevel({word: i for i, word in enumerate(words)}, unk_token="?")
    tokenizer = tokenizers.Tokenizer(vocabulary)
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    graph = onnx.helper.make_graph(
        [onnx.helper.make_node("Gather", ["table", "input_ids"], ["tokens"])],
        "lookup",
        [onnx.helper.make_tensor_value_info("input_ids", onnx.TensorProto.INT64, [None, None])],
        [onnx.helper.make_tensor_value_info("tokens", onnx.TensorProto.FLOAT, [None, None, 3])],
        [onnx.numpy_helper.from_array(np.array(list(words.values()), np.float32), "table")],
    )
    network = onnx.helper.make_model(graph, ir_version=8, opset_imports=[onnx.helper.make_opsetid("", 13)])
    onnx.save(network, folder / "onnx/model.onnx")
    return folder


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ECB_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def folder(tmp_path):
    return write_model(tmp_path / "model")


@pytest.fixture
def embedded(folder, monkeypatch):
    """The texts that reach the network from now on."""
    kind, texts = type(load_sentence_model(folder)), []
    embed = kind._embed
    monkeypatch.setattr(kind, "_embed", lambda self, batch: texts.extend(batch) or embed(self, batch))
    return texts


@pytest.fixture
def downloads(folder, monkeypatch):
    """The files asked of a stand-in hub, where only `team/tiny` exists."""
    asked = []

    def download(model, name):
        asked.append(name)
        if model != "team/tiny":
            raise ConnectionError("the hub\nis away")
        if not (folder / name).exists():
            raise hub.errors.EntryNotFoundError(name)
        return str(folder / name)

    monkeypatch.setattr("ecb.tables.pretrained.hf_hub_download", download)
    return asked


def test_a_vector_is_the_mean_of_the_tokens_at_unit_length(folder):
    vectors = load_sentence_model(folder).vectors(["cat car", "zebra", "cat " * 128 + "car " * 99])
    np.testing.assert_allclose(vectors, [[0.6, 0.8, 0], [0, 0, 1], [1, 0, 0]], atol=1e-3)


def test_the_embedding_comes_beside_the_ngrams(folder):
    both, letters = Encoder(folder).fit_transform(FRAME), Encoder().fit_transform(FRAME)
    np.testing.assert_array_equal(both[:, 3:], letters)
    assert (both[:, :3] @ both[4, :3])[:3].argsort().tolist() == [2, 1, 0] and not both[2].any()


def test_each_distinct_text_is_embedded_once_in_all_rounds(folder, embedded):
    first = Encoder(folder).fit_transform(FRAME, np.array([0, 1, -1, -1, -1]))
    again = Encoder(str(folder)).fit_transform(FRAME, np.array([0, 1, -1, -1, -1]))
    np.testing.assert_array_equal(first, again)
    assert sorted(embedded) == ["car", "cat", "kitten"]


def test_embedding_ahead_reports_progress_and_leaves_a_fit_nothing_to_embed(folder, embedded, monkeypatch):
    monkeypatch.setattr("ecb.tables.text.PROGRESS_TEXTS", 2)
    shares = []
    embed_ahead(load_sentence_model(folder), FRAME.assign(size=1.0), shares.append)
    assert shares == [0, 2 / 3] and embedded == ["cat", "car", "kitten"]
    Encoder(folder).fit_transform(FRAME)
    assert len(embedded) == 3


def test_the_command_labels_by_meaning_and_shows_a_stage_for_embedding(folder, tmp_path):
    notes = [f"{word} is what I saw on day {day}" for day in range(20) for word in ("cat", "car")]
    kinds = ["pet", "vehicle"] * 20
    table = pd.DataFrame({"note": [*notes, "kitten is what I saw on day 1"], "kind": [*kinds, None]})
    table.to_csv(tmp_path / "in.csv", index=False)
    job, stages = (
        Job(tmp_path / "in.csv", Options("kind"), tmp_path / "out.csv", "logistic", embed=folder),
        [],
    )
    list(run(job, lambda name: stages.append(name) or (lambda share: None)))
    assert stages[:3] == ["Reading", "Embedding", "Fitting"]
    assert pd.read_csv(job.output)["predicted"].iloc[-1] == "pet"


def test_a_changed_model_neither_reuses_vectors_nor_serves_an_old_fit(folder):
    fitted = pickle.dumps(Encoder(folder).fit(FRAME))
    before = pickle.loads(fitted).transform(FRAME)
    write_model(folder, WORDS | {"cat": [0, 0, 5]})
    assert before[0, 0] > 0 and Encoder(folder).fit_transform(FRAME)[0, 0] == 0
    with pytest.raises(InputError, match="has changed since the fit"):
        pickle.loads(fitted).transform(FRAME + " car")


def test_runs_at_once_share_a_cache_that_holds_no_text(cache):
    texts = [f"secret {number}" for number in range(1200)]

    def embed(batch):
        return np.array([[float(text.split()[1])] for text in batch])

    with ThreadPoolExecutor(4) as pool:
        for vectors in pool.map(lambda _: cached_vectors("model", texts, embed), range(4)):
            assert vectors.ravel().tolist() == list(range(1200))
    assert b"secret" not in (cache / "vectors/model.sqlite").read_bytes()


def test_a_damaged_cache_is_named(folder, cache):
    load_sentence_model(folder)
    next(cache.glob("vectors/*.sqlite")).write_bytes(b"not a database" * 100)
    with pytest.raises(InputError, match=r"\.sqlite.*delete it"):
        load_sentence_model(folder)


def test_a_hub_model_is_downloaded_unless_that_is_forbidden(downloads, monkeypatch):
    with pytest.raises(InputError, match="not cached, and ECB_OFFLINE forbids"):
        load_sentence_model("team/tiny")
    assert downloads == []
    monkeypatch.delenv("ECB_OFFLINE")
    assert load_sentence_model("team/tiny").width == 3
    with pytest.raises(InputError, match="cannot download the model team/other: the hub is away$"):
        load_sentence_model("team/other")


def test_a_cached_hub_model_is_not_downloaded_again(downloads, tmp_path, monkeypatch):
    stored = tmp_path / "hub/models--team--stored"
    write_model(stored / "snapshots" / ("0" * 40))
    (stored / "refs").mkdir()
    (stored / "refs/main").write_text("0" * 40)
    monkeypatch.setattr(hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.delenv("ECB_OFFLINE")
    assert load_sentence_model("team/stored").width == 3 and downloads == []


def test_what_is_not_a_model_gets_one_line(folder, tmp_path):
    (folder / "onnx/model.onnx").write_bytes(b"cut short")
    causes = {
        folder: "does not run as a sentence model",
        tmp_path: "needs tokenizer.json",
        tmp_path / "absent": "neither a folder nor a model",
        3: "embed must be",
    }
    for embed, cause in causes.items():
        with pytest.raises(InputError, match=cause) as raised:
            Encoder(embed).fit(FRAME)
        assert "\n" not in str(raised.value)


def test_without_the_extra_the_error_says_how_to_install_it(monkeypatch):
    monkeypatch.delitem(sys.modules, "ecb.tables.embedding", raising=False)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(InputError, match=r"ecb-bench\[text\]"):
        Encoder(True).fit(FRAME)


def test_the_runtime_is_told_to_send_no_telemetry(folder, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    load_sentence_model(folder)
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_the_default_model_knows_synonyms():
    try:
        model = load_sentence_model(True)
    except InputError as error:
        if "not cached" not in str(error):
            raise
        pytest.skip("the default model is not cached")
    vectors = model.vectors(["I want my money back", "please refund me", "I want my monkey black"])
    assert model.width == 384 and vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.1
