import hashlib

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ecb.datasets import open_dataset
from ecb.errors import InputError

CLEAN = b"1,2,a\n3,?,b\n5,6,a\n"
rows = st.tuples(*[st.sampled_from(["0", "-0", "1.5", "?"])] * 2, st.sampled_from("ab"))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(rows, min_size=1, max_size=12).flatmap(lambda x: st.tuples(st.just(x), st.permutations(x))))
def test_row_order_does_not_depend_on_the_file(toy, put, orders):
    found = set()
    for table in orders:
        put(toy, "\n".join(map(",".join, table)).encode())
        found.add(open_dataset(toy | {"rows": len(table)}).fingerprint)
    assert len(found) == 1


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        b'"1","2","a"\n3,?,b\n5,6,a',
        b"\xef\xbb\xbf1,2,a\r\n3,?,b\r\n5,6,a",
        b"1 , 2.0 , a \n\n3, ?, b\n5,6,a\n\n",
        b"@data\n" + CLEAN,
    ],
)
def test_harmless_differences_give_the_same_rows(toy, put, content):
    put(toy, content)
    data = open_dataset(toy)
    table = np.column_stack([data.X, data.y])
    np.testing.assert_array_equal(table[table[:, 0].argsort()], [[1, 2, 0], [3, np.nan, 1], [5, 6, 0]])


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (b"6", b"7", "fingerprint"),
        (b"5,6,a\n", b"", "found 2 rows of 2 features instead of 3"),
        (b"6,a\n", b"", "number of columns"),
        (b"b", b"c", "label 'c' is not among a, b"),
        (b"6", b"six", "'six'"),
        (b"6", b"inf", "infinite"),
        (b"6", b"\xff", "decode"),
        (CLEAN, b"", "no rows"),
        (b",", b";", "not among a, b"),
    ],
)
def test_altered_file_is_named(toy, put, old, new, reason):
    put(toy, CLEAN)
    toy["fingerprint"] = open_dataset(toy).fingerprint
    path = put(toy, CLEAN.replace(old, new))
    with pytest.raises(InputError, match=reason) as caught:
        open_dataset(toy)
    assert str(path) in str(caught.value) and "\n" not in str(caught.value)


def test_only_the_altered_one_of_several_files_is_blamed(toy, put):
    toy |= {"files": ["first", "second"], "rows": 6}
    toy["sha256"] = dict.fromkeys(toy["files"], hashlib.sha256(CLEAN).hexdigest())
    first, second = put(toy, CLEAN), put(toy, CLEAN, 1)
    toy["fingerprint"] = open_dataset(toy).fingerprint
    put(toy, CLEAN.replace(b"6", b"7"), 1)
    with pytest.raises(InputError) as caught:
        open_dataset(toy)
    assert str(second) in str(caught.value) and str(first) not in str(caught.value)


def test_one_hot_coding(toy, put):
    put(toy, b"red,x,a\nblue,x,b\nred,y,a\n")
    data = open_dataset(toy | {"one_hot": True, "features": 4})
    assert sorted(np.c_[data.X, data.y].tolist()) == [[0, 1, 0, 1, 0], [0, 1, 1, 0, 0], [1, 0, 1, 0, 1]]
