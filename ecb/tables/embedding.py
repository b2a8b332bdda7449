"""A pretrained sentence model, run by ONNX Runtime. Importing this module needs the `text` extra."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
import onnxruntime
from sklearn.preprocessing import normalize
from tokenizers import Tokenizer, Truncation

from ecb.core.arrays import Array
from ecb.core.threads import map_tasks
from ecb.errors import InputError
from ecb.tables.pretrained import ModelFiles, find_model
from ecb.tables.vector_cache import cached_vectors

MAX_TOKENS = 128  # what the usual sentence models were trained on


class SentenceModel:
    """Embeds texts through the cache of vectors. A pickle names the model, and does not hold it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.digest = _digest(find_model(name))
        self.width = self.vectors(["a"]).shape[1]

    def __getstate__(self) -> dict[str, Any]:
        return {"name": self.name, "digest": self.digest, "width": self.width}

    def vectors(self, texts: list[str]) -> Array:
        """A vector of unit length for each of some distinct texts."""
        return cached_vectors(self.digest, texts, self._embed)

    def _embed(self, texts: list[str]) -> Array:
        tokenizer, session = self._runtime
        with self._blamed():
            encodings = tokenizer.encode_batch(texts, padding=None, truncation=Truncation(MAX_TOKENS))
            # One text a run: a quantised network scales by the batch, which would tie a vector to it.
            return normalize(np.array(map_tasks(lambda encoding: _run(session, encoding.ids), encodings)))

    @cached_property
    def _runtime(self) -> tuple[Any, onnxruntime.InferenceSession]:
        files = find_model(self.name)
        if _digest(files) != self.digest:
            raise InputError(f"the model {self.name} has changed since the fit; fit again")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4  # errors are raised, and need not be printed too
        with self._blamed():
            session = onnxruntime.InferenceSession(files.network, options, ["CPUExecutionProvider"])
            return Tokenizer.from_file(str(files.tokenizer)).compile(), session

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # ONNX Runtime's errors have no narrower base class
            cause = " ".join(str(error).split())
            raise InputError(f"{self.name} does not run as a sentence model: {cause}") from error


def _run(session: onnxruntime.InferenceSession, token_ids: list[int]) -> Array:
    """The mean of the tokens' vectors, or the network's own vector if it gives just one."""
    ids = np.array([token_ids or [0]], np.int64)
    offered = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    wanted = {entry.name for entry in session.get_inputs()}
    output = session.run(None, {name: offered[name] for name in wanted & offered.keys()})[0]
    return output.reshape(-1, output.shape[-1]).mean(axis=0)


def _digest(files: ModelFiles) -> str:
    """Names everything that decides a text's vector."""
    digest = hashlib.sha256(f"mean of {MAX_TOKENS} tokens".encode())
    digest.update(files.tokenizer.read_bytes())
    with files.network.open("rb") as network:
        return hashlib.file_digest(network, lambda: digest).hexdigest()[:32]
