"""Features of free text in any script: the main directions of its character n-grams.

An n-gram lies within a word, so a text's vector is the sum of its words' vectors, and each distinct word is
hashed only once. In a script without spaces, a whole phrase is one such word.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from ecb.core.arrays import Array
from ecb.core.workspace import shared

LONGEST_NGRAM = 4
HASH_BITS = 20
HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)  # 2^64 over the golden ratio, which spreads keys evenly
MAX_NGRAMS = 2**15
N_DIRECTIONS = 192
MAX_RARITY = 3.0  # n-grams in under a twentieth of the texts weigh alike, so that misprints do not lead
LEAST_WEIGHT = 0.5  # of an n-gram that every text has
EMPHASIS = 0.25  # a direction is stretched by this power of its singular value, as the later ones are noisier
MAX_CHARACTERS = 10_000  # of one text
FITTED_TEXTS = 10_000
BLOCK_CHARACTERS = 2_000_000  # bounds the memory of the fit, and of each block of texts after it


@dataclass(frozen=True)
class NgramModel:
    """Latent semantic analysis. `directions` has a row for each of the hash values in `buckets`."""

    buckets: Array
    directions: Array

    @classmethod
    def fit(cls, texts: list[str]) -> Self:
        """From one or more distinct texts."""
        order = np.random.default_rng(0).permutation(len(texts))[:FITTED_TEXTS]
        return cls(*_find_directions(_blocks([texts[position] for position in order])[0]))

    @property
    def width(self) -> int:
        return self.directions.shape[1]

    def vectors(self, texts: list[str]) -> Array:
        """A vector for each text: of unit length, or zero if it has no known n-gram."""
        blocks = map(count_ngrams, _blocks(texts))
        sums = [words @ (ngrams[:, self.buckets] @ self.directions) for words, ngrams in blocks]
        return normalize(np.vstack(sums), copy=False)


@shared
def _find_directions(texts: list[str]) -> tuple[Array, Array]:
    words, ngrams = count_ngrams(texts)
    counts = words @ ngrams
    frequencies = np.bincount(counts.indices)
    buckets = np.argsort(-frequencies, kind="stable")[: min(np.count_nonzero(frequencies), MAX_NGRAMS)]
    rarity = np.log(len(texts) / frequencies[buckets])
    weights = (LEAST_WEIGHT + rarity.clip(max=MAX_RARITY)).astype(np.float32)
    weighted = normalize(sparse.csr_array(counts[:, buckets] * weights))
    _, strengths, axes = randomized_svd(weighted, N_DIRECTIONS, n_iter=2, random_state=0)
    return buckets, np.ascontiguousarray(weights[:, None] * axes.T * strengths**EMPHASIS)


def count_ngrams(texts: list[str]) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Which words each text has, and how often each word has each hashed n-gram."""
    lists = pc.utf8_split_whitespace(pa.array(texts, pa.string()))
    words = lists.flatten().dictionary_encode()
    entries = np.ones(len(words), np.float32), np.array(words.indices), np.array(lists.offsets)
    occurrences = sparse.csr_array(entries, shape=(len(texts), len(words.dictionary)))
    return occurrences.sign(), _hash_ngrams(_spell(words.dictionary))


def _spell(words: pa.Array) -> list[str]:
    """Words in lower case, with spaces around them and around their punctuation.

    A word with digits is followed by its shape, so that all prices, or all telephone numbers, are alike.
    """
    plain = pc.utf8_lower(pc.utf8_normalize(words, "NFKC"))
    spaced = pc.utf8_trim_whitespace(pc.replace_substring_regex(plain, r"[\p{P}\p{S}]", r" \0 "))
    shapes = pc.replace_substring_regex(spaced, r"\p{Nd}", "0")
    spelled = pc.if_else(pc.equal(shapes, spaced), spaced, pc.binary_join_element_wise(spaced, shapes, " "))
    return [f" {word} " for word in spelled.to_pylist()]


def _hash_ngrams(words: list[str]) -> sparse.csr_array:
    """A rolling hash over the code points of all the words at once."""
    points = np.frombuffer("".join(words).encode("utf-32-le"), np.uint32)
    owners = np.repeat(np.arange(len(words), dtype=np.int32), [len(word) for word in words])
    hashes, rows, columns = np.zeros(len(points), np.uint64), [], []
    for last in range(LONGEST_NGRAM):
        ends = points[last:]
        hashes = (hashes[: len(ends)] + ends) * HASH_FACTOR
        within_word = owners[: len(ends)] == owners[last:]
        rows.append(owners[last:][within_word])
        columns.append((hashes[within_word] >> np.uint64(64 - HASH_BITS)).astype(np.int32))
    places = np.concatenate(rows), np.concatenate(columns)
    return sparse.csr_array((np.ones(len(places[0]), np.float32), places), shape=(len(words), 2**HASH_BITS))


def _blocks(texts: list[str]) -> list[list[str]]:
    """The texts, cut to `MAX_CHARACTERS`, in runs of about `BLOCK_CHARACTERS`."""
    texts = [text[:MAX_CHARACTERS] for text in texts]
    block_numbers = np.cumsum([len(text) for text in texts]) // BLOCK_CHARACTERS
    starts = np.unique(block_numbers, return_index=True)[1]
    return [texts[start:stop] for start, stop in zip(starts, [*starts[1:], len(texts)], strict=True)]
