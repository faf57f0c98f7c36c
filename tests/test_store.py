import h5py
import numpy as np
import pytest

from mipguide.backdoors.labels import Search
from mipguide.errors import InputError
from mipguide.model import Model
from mipguide.store import atomic


def test_a_record_comes_back_whole(tmp_path):
    details = {"choice": 2, "a": {"positives": np.eye(2)}}
    Model(history={"train": np.arange(3.0)}, details=details, summary="é").save(tmp_path / "m.h5")
    model = Model.load(tmp_path / "m.h5")
    assert (model.summary, model.details["choice"], model.network.size) == ("é", 2, 0)
    assert model.details["a"]["positives"].tolist() == [[1, 0], [0, 1]]
    assert model.history["train"].tolist() == [0, 1, 2]


def test_a_wrong_newer_or_damaged_file_is_named(tmp_path):
    path = tmp_path / "m.h5"
    Model().save(path)
    with pytest.raises(InputError, match=r"m\.h5: does not hold"):
        Search.load(path)
    with h5py.File(path, "r+") as file:
        file.attrs["format_version"] += 1
    with pytest.raises(InputError, match=r"m\.h5: .* newer"):
        Model.load(path)
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(InputError, match=r"m\.h5: not a readable"):
        Model.load(path)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "a.txt"
    path.write_text("old")
    with pytest.raises(InputError, match=r"a\.txt: cannot write"), atomic(path) as scratch:
        scratch.write_text("half")
        raise OSError("disk full")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
