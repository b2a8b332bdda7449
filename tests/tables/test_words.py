import base64
import hashlib
import uuid

import numpy as np
import pandas as pd
import pytest

from ecb.tables.columns import CategoryColumn, TextColumn
from ecb.tables.frames import survey_frame
from ecb.tables.options import Options
from tests.tables.samples import titles

RNG = np.random.default_rng(0)
N_ROWS = 300


def phrases(words, length, gap=" ", count=N_ROWS):
    return [gap.join(RNG.choice(list(words), length)) for _ in range(count)]


def kind(values):
    frame = pd.DataFrame({"x": values, "other": np.arange(len(values)) / 7})
    schema = survey_frame(frame, np.full(len(values), -1), Options()).schema
    return schema.ignored.get("x") or type(schema.columns[0])


TEXTS = {
    "titles": titles(N_ROWS),
    "repeated sentences": phrases(["my", "card", "has", "not", "come", "yet"], 6, count=30) * 10,
    "a few sentences": ["where is my new card", "please close this account now", "what a fine day today"],
    "payments": [
        f"{shop} {i * 7919}" for i, shop in enumerate(phrases(["Aldi", "Lidl", "Esso", "Uber", "Ikea"], 1))
    ],
    "chinese": phrases("我的卡还没有到请帮助查询订单", 8, ""),
    "japanese": phrases("カードがまだ届きません", 8, ""),
    "thai": phrases(["บัตร", "ของ", "ฉัน", "ยัง", "ไม่", "มา"], 5, ""),
    "hindi": phrases(["मेरा", "कार्ड", "अभी", "तक", "नहीं", "आया"], 5),
    "korean": phrases(["카드가", "아직", "오지", "않았어요", "제발", "도와주세요"], 5),
    "paths": phrases(["shop", "shoes", "books", "sale", "garden", "toys"], 4, "/"),
}
IDENTIFIERS = {
    "uuids": [str(uuid.UUID(bytes=RNG.bytes(16))) for _ in range(N_ROWS)],
    "hashes": [hashlib.sha1(RNG.bytes(8)).hexdigest() for _ in range(N_ROWS)],
    "tokens": [base64.b64encode(RNG.bytes(30)).decode() for _ in range(N_ROWS)],
    "letters": phrases("abcdefghijklmnopqrstuvwxyz", 9, ""),
    "orders": [f"ORD-{['USA', 'GBR'][i % 2]}-{i:05}" for i in range(N_ROWS)],
    "customers": [f"Customer number {i}" for i in range(N_ROWS)],
    "chinese orders": [f"订单{i}" for i in range(N_ROWS)],
    "addresses": [f"user{i}@example.com" for i in range(N_ROWS)],
    "accounts": [f"GB{i:03} NWBK {i * 31:04} {i * 17:04} 19" for i in range(N_ROWS)],
    "hosts": [f"10.{i % 7}.{i % 250}.{i % 11}" for i in range(N_ROWS)],
}


@pytest.mark.parametrize("name", TEXTS)
def test_text(name):
    assert kind(TEXTS[name]) is TextColumn


@pytest.mark.parametrize("name", IDENTIFIERS)
def test_identifiers(name):
    assert kind(IDENTIFIERS[name]) == "an identifier"


def test_names_that_repeat_often_are_categories():
    assert kind(titles(30) * 10) is CategoryColumn
