"""Telling free text from identifiers and categories, by the words that a column's values hold."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ecb.tables import cells

PROBED_VALUES = 500
PROBED_CHARS = 300
MIN_VOCABULARY = 5  # `Order 17` and `EU-17` have fewer different words than any text
SENTENCE_WORDS = 4
MIN_WORD_BYTES = 3  # three Latin letters, or one Chinese character; codes are full of shorter runs
_SPACELESS = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"


class Wording:
    """The words in some distinct values. In a script without spaces each character counts as a word."""

    def __init__(self, values: pa.Array) -> None:
        probe = values.take(np.unique(np.linspace(0, len(values) - 1, PROBED_VALUES, dtype=int)))
        probe = pc.utf8_lower(pc.utf8_slice_codeunits(probe, 0, PROBED_CHARS))
        spaced = pc.replace_substring_regex(probe, _SPACELESS, r" \0 ")
        self._words = [
            {token for token in tokens if _is_word(token)}
            for tokens in pc.split_pattern_regex(spaced, r"[^\pL\pM\pN]+").to_pylist()
        ]
        self._has_space = cells.matches(spaced, r"\s")
        self._n_words = np.array([len(words) for words in self._words])
        self._n_tokens = np.asarray(pc.list_value_length(pc.utf8_split_whitespace(spaced)))
        self._uses = Counter(word for words in self._words for word in words)

    @property
    def is_prose(self) -> bool:
        """Whether the values are sentences, as in messages and descriptions."""
        long = (self._n_tokens >= SENTENCE_WORDS) & (self._n_words >= 2)
        return bool(long.mean() >= 0.5) and len(self._uses) >= MIN_VOCABULARY

    @property
    def shares_words(self) -> bool:
        """Whether most values have several parts, one of them a word that some others have, but not all."""
        shared = {word for word, uses in self._uses.items() if 1 < uses < len(self._words)}
        compound = self._has_space | (self._n_words >= 2)
        linked = np.array([not shared.isdisjoint(words) for words in self._words])
        vocabulary = self._uses if self._has_space.mean() >= 0.5 else shared
        return bool((compound & linked).mean() >= 0.5) and len(vocabulary) >= MIN_VOCABULARY


def _is_word(token: str) -> bool:
    return len(token.encode()) >= MIN_WORD_BYTES and not any(map(str.isdigit, token))
