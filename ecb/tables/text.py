"""Features of free text in any script: the main directions of its character n-grams."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from ecb.core.arrays import Array

LONGEST_NGRAM = 4
HASH_BITS = 18
HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio, which spreads keys evenly
MAX_NGRAMS = 2**15
N_DIRECTIONS = 128


@dataclass(frozen=True)
class NgramFeatures:
    name: str
    buckets: Array
    directions: Array

    @classmethod
    def fit(cls, column: pd.Series) -> Self:
        words, ngrams = count_ngrams(pa.array(column.dropna().unique()[:20000], pa.large_string()))
        counts = words @ ngrams
        frequencies = np.bincount(counts.indices, minlength=counts.shape[1])
        buckets = np.argsort(-frequencies, kind="stable")[
            : np.clip(np.count_nonzero(frequencies), 1, MAX_NGRAMS)
        ]
        rarity = np.log((2 + len(column)) / (1 + frequencies[buckets])).astype(np.float32)
        if not counts.nnz:
            return cls(column.name, buckets, np.zeros((1, 1), np.float32))
        axes = randomized_svd(normalize(counts[:, buckets] * rarity), N_DIRECTIONS, n_iter=2, random_state=0)[
            2
        ]
        return cls(column.name, buckets, np.ascontiguousarray((axes * rarity).T))

    @property
    def sources(self) -> list[str]:
        return [self.name] * self.directions.shape[1]

    def transform(self, frame: pd.DataFrame) -> Array:
        words, ngrams = count_ngrams(pa.array(frame[self.name].fillna("").to_numpy(), pa.large_string()))
        return 3 * normalize(words @ (ngrams[:, self.buckets] @ self.directions))


def count_ngrams(texts: pa.Array) -> tuple[sparse.csr_array, sparse.csr_array]:
    lists = pc.utf8_split_whitespace(pc.utf8_lower(texts))
    encoded = lists.flatten().dictionary_encode()
    shape = len(texts), len(encoded.dictionary)
    ones = np.ones(len(encoded), np.float32)
    words = sparse.csr_array((ones, np.array(encoded.indices), np.array(lists.offsets)), shape=shape)
    padded = [f" {word} " for word in encoded.dictionary.to_pylist()]
    points = np.frombuffer("".join(padded).encode("utf-32-le"), np.uint32)
    owners = np.repeat(np.arange(len(padded)), [len(word) for word in padded])
    hashes, rows, columns = np.zeros(len(points), np.uint64), [], []
    for skip in range(LONGEST_NGRAM):
        hashes = (hashes[: len(points) - skip] + points[skip:]) * HASH_FACTOR
        inside = owners[: len(hashes)] == owners[skip:]
        rows.append(owners[skip:][inside])
        columns.append((hashes[inside] >> np.uint64(64 - HASH_BITS)).astype(np.int32))
    places = np.concatenate(rows), np.concatenate(columns)
    return words, sparse.csr_array((np.ones(len(places[0]), np.float32), places), (len(padded), 2**HASH_BITS))
