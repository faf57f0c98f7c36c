import resource

import h5py
import numpy as np
import pytest

from helpers import knapsacks
from mipguide.errors import InputError
from mipguide.learning.backdoors.labels import Search
from mipguide.learning.model import Model
from mipguide.runtime.isolation import isolated
from mipguide.runtime.writing import atomic, write_text
from mipguide.solvers.files import write_problem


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


@pytest.mark.parametrize("name", ["a.h5", "a.mps", "a.txt"])
def test_a_full_disk_is_named_and_the_finished_file_stays(tmp_path, name):
    def write(size):
        if name == "a.h5":
            Model(np.random.default_rng(0).integers(255, size=size)).save(path)
        elif name == "a.mps":
            write_problem(knapsacks(0, columns=size), path)
        else:
            write_text(path, "x" * size)

    def write_without_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        write(5000)

    path = tmp_path / name
    write(3)
    before = path.read_bytes()
    with pytest.raises(InputError, match=f"{name}: cannot write it"):
        isolated(write_without_room)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_a_flipped_bit_is_named_or_harmless(tmp_path):
    Model(np.arange(50), details={"choice": 2}, summary="chosen").save(path := tmp_path / "m.h5")
    whole = path.read_bytes()
    for at in range(0, len(whole), 5):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :])
        try:
            model = Model.load(path)
        except InputError as error:
            assert "m.h5" in str(error)
        else:
            assert (list(model.network), model.details) == (list(range(50)), {"choice": 2})


def test_a_file_with_text_of_variable_length_opens(tmp_path):
    """As version 0.1 wrote them."""
    with h5py.File(tmp_path / "m.h5", "w") as file:
        file.attrs.update(format_version=1, record="Model", summary="chose é")
        file.create_group("details").attrs["choice"] = 1
        file["network"] = np.arange(3, dtype=np.uint8)
    model = Model.load(tmp_path / "m.h5")
    assert (model.summary, model.details, list(model.network)) == (
        "chose é",
        {"choice": 1},
        [0, 1, 2],
    )
