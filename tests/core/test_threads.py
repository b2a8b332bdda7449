from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np
from threadpoolctl import threadpool_info, threadpool_limits

from ecb.core.threads import map_rows, own_threads


def blas_threads():
    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


def test_callers_that_overlap_hold_blas_until_the_last_leaves():
    entered, may_leave = Event(), Event()

    def outlast():
        with own_threads():
            entered.set()
            may_leave.wait(10)

    with threadpool_limits(2), ThreadPoolExecutor(1) as pool:
        with own_threads():
            other = pool.submit(outlast)
            entered.wait(10)
        meanwhile = blas_threads()
        may_leave.set()
        other.result()
        assert (meanwhile, blas_threads()) == ({1}, {2})


def test_blocks_are_stacked_in_order():
    values = np.arange(1000)
    with threadpool_limits(2):
        np.testing.assert_array_equal(map_rows(lambda rows: 2 * values[rows], 1000, 64), 2 * values)
