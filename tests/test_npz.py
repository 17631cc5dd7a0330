from contextlib import suppress
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from taskgaze import InputError, npz
from taskgaze.arbiters.lookahead.walking import load_policy
from taskgaze.priority.fitted import load_fitted

NUMBERS = np.arange(40.0)


def read(file):
    with npz.open_npz(file, "not a model.") as arrays:
        return arrays["numbers"]


@settings(max_examples=400)
@given(st.data())
def test_a_damaged_file_gives_its_own_numbers_or_a_message(tmp_path_factory, data):
    np.savez_compressed(stream := BytesIO(), numbers=NUMBERS)
    content = bytearray(stream.getvalue())
    content[data.draw(st.integers(0, len(content) - 1))] ^= data.draw(st.integers(1, 255))
    (file := tmp_path_factory.getbasetemp() / "damaged.npz").write_bytes(content)
    with suppress(InputError):
        assert (read(file) == NUMBERS).all()


def test_an_array_that_claims_a_terabyte_is_refused(tmp_path):
    header = {"descr": "<f8", "fortran_order": False, "shape": (2**37,)}
    with ZipFile(tmp_path / "m.npz", "w") as archive, archive.open("numbers.npy", "w") as entry:
        np.lib.format.write_array_header_1_0(entry, header)
    with pytest.raises(InputError, match="not a model"):
        read(tmp_path / "m.npz")


@pytest.mark.parametrize(
    ("load", "limit_mib"),
    [(load_policy, 4), (lambda file: load_fitted(file, "aim"), 64), (read, 256)],
)
def test_a_small_file_that_unpacks_past_its_limit_is_refused(tmp_path, load, limit_mib):
    with ZipFile(tmp_path / "m.npz", "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("numbers.npy", bytes(limit_mib * 2**20 + 1))
    with pytest.raises(InputError, match=f"limit of {limit_mib} MiB"):
        load(tmp_path / "m.npz")
