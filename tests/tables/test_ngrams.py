from collections import Counter

import numpy as np
import pytest

from ecb.tables import ngrams
from ecb.tables.ngrams import NgramModel, count_ngrams


def similarities(texts):
    vectors = NgramModel.fit(texts).vectors(texts)
    return vectors @ vectors.T


def test_the_hashed_counts_have_the_inner_products_of_plain_counts():
    texts = ["banana bandana", "a nab  nab", "бананы и 香蕉", "香蕉船\tи"]
    plain = [
        Counter(
            f" {word} "[start : start + length]
            for word in set(text.split())
            for length in range(1, 5)
            for start in range(len(word) + 3 - length)
        )
        for text in texts
    ]
    words, grams = count_ngrams(texts)
    counts = words @ grams
    expected = [[sum(one[gram] * other[gram] for gram in one) for other in plain] for one in plain]
    assert (counts @ counts.T).toarray().tolist() == expected


@pytest.mark.parametrize(
    "texts",
    [
        ["my card is lost", "lost cards", "the transfer failed", "failing transfers"],
        ["我的银行卡丢了", "银行卡不见了", "转账失败", "为什么转账没有成功"],
        ["потерял карту", "карта потеряна", "перевод не прошёл", "ошибка перевода"],
        ["فقدت بطاقتي", "البطاقة مفقودة", "فشل التحويل", "تحويل فاشل"],
        ["บัตรหาย", "ทำบัตรหายแล้ว", "โอนเงินไม่ได้", "โอนเงินล้มเหลว"],
        ["call 0871239", "ring 0945560", "all night", "bring a light"],
    ],
    ids=["English", "Chinese", "Russian", "Arabic", "Thai", "digits"],
)
def test_texts_are_nearest_to_their_like_in_any_script(texts):
    assert (similarities(texts) - np.eye(4)).argmax(axis=1).tolist() == [1, 0, 3, 2]


def test_case_and_unicode_forms_do_not_matter_but_digits_do():
    alike = similarities(["Café 404", "CAFE\u0301 ４０４", "café 500", "tea"])[0]
    assert alike[1] == pytest.approx(1, abs=1e-5) and alike[2] < 0.95


def test_a_vector_does_not_depend_on_the_other_texts_or_on_blocks(monkeypatch):
    texts = ["one red apple", "", "two green pears", " ", "red " * 5000, "🍏\x00"]
    model = NgramModel.fit(texts)
    together = model.vectors(texts)
    monkeypatch.setattr(ngrams, "BLOCK_CHARACTERS", 10)
    np.testing.assert_allclose(model.vectors(texts), together, atol=1e-6)
    np.testing.assert_allclose([model.vectors([text])[0] for text in texts], together, atol=1e-6)
