import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from taskgaze.priority import load_model
from taskgaze.priority.classic import itti_koch
from taskgaze.threads import one_blas_thread


def numpys_threads():
    """OpenCV and scipy each bring a BLAS of their own."""
    (pool,) = (each for each in threadpool_info() if "/numpy.libs/" in each["filepath"])
    return pool["num_threads"]


@pytest.fixture(autouse=True)
def two_threads():
    with threadpool_limits(2, "blas"):
        yield


def test_the_users_threads_return_when_overlapping_blocks_have_all_ended():
    first, second = one_blas_thread(), one_blas_thread()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert numpys_threads() == 1
    second.__exit__(None, None, None)
    assert numpys_threads() == 2


def test_a_classic_map_is_made_on_one_thread(monkeypatch):
    during, plain = [], itti_koch.conspicuity

    def noting(*arguments):
        during.append(numpys_threads())
        return plain(*arguments)

    monkeypatch.setattr(itti_koch, "conspicuity", noting)
    load_model("itti-koch")(np.zeros((60, 80, 3), np.uint8))
    assert (during, numpys_threads()) == ([1], 2)
