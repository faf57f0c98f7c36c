"""Networks from a stranger, in a policy or in a model's HDF5 file."""

import os
import resource
import subprocess
import sys

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from onnx.helper import make_node

from helpers import PROJECT, knapsacks
from mipguide import InputError, Policy
from mipguide.experiments.methods import build
from mipguide.instances import GENERATORS
from mipguide.learning import network
from mipguide.learning.case import Case
from mipguide.learning.model import Model
from mipguide.policy.parts.priorities import Priorities
from mipguide.solvers.files import write_problem

RELEASED = PROJECT / "policies/mis.policy"


def graph(nodes, weights=()):
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in "xy")
    return helper.make_graph(nodes, "g", [x], [y], weights)


def onnx_of(nodes, weights=(), **fields):
    fields = {"opset_imports": [helper.make_opsetid("", 18)], "ir_version": 8} | fields
    return helper.make_model(graph(nodes, weights), **fields).SerializeToString()


def model_of(data):
    return Model(np.frombuffer(data, np.uint8))


COPY = make_node("Identity", ["x"], ["y"])
OUTSIDE = TensorProto(
    name="w",
    data_type=TensorProto.FLOAT,
    dims=[1],
    data_location=TensorProto.EXTERNAL,
    external_data=[onnx.StringStringEntryProto(key="location", value="weights.bin")],
)
NOT_PLAIN = [
    ("data in another file", onnx_of([make_node("Add", ["x", "w"], ["y"])], [OUTSIDE])),
    ("data in another file", onnx_of([make_node("Constant", [], ["y"], value=OUTSIDE)])),
    ("the operator 'Loop'", onnx_of([make_node("Loop", [], ["y"], body=graph([COPY]))])),
    ("a subgraph", onnx_of([make_node("Relu", ["x"], ["y"], body=graph([COPY]))])),
    ("functions", onnx_of([COPY], functions=[helper.make_function("", "Relu", [], [], [], [])])),
    ("the domain 'com.other'", onnx_of([make_node("Relu", ["x"], ["y"], domain="com.other")])),
    ("over 5,000 operators", onnx_of([COPY] * 5001)),
    ("not an ONNX graph", onnx_of([COPY])[:-9]),
]


@pytest.mark.parametrize(("cause", "data"), NOT_PLAIN, ids=[cause for cause, _ in NOT_PLAIN])
def test_only_plain_networks_load(tmp_path, cause, data):
    priorities = Priorities(network=data)
    Policy.load(RELEASED).with_parts(priorities).save(tmp_path / "p")
    with pytest.raises(InputError, match=f"p: .*{cause}"):
        Policy.load(tmp_path / "p")
    model_of(data).save(tmp_path / "m.h5")
    with pytest.raises(InputError, match=f"m.h5: .*{cause}"):
        build({"kind": "ranker"}).load(tmp_path / "m.h5", None)


def square(side, products):
    """A constant matrix, multiplied by itself."""
    nodes = [make_node("ConstantOfShape", ["shape"], ["m0"])]
    nodes += [make_node("MatMul", [f"m{i}", "m0"], [f"m{i + 1}"]) for i in range(products)]
    nodes.append(make_node("Add", [f"m{products}", "x"], ["y"]))
    return model_of(onnx_of(nodes, [numpy_helper.from_array(np.array([side, side]), "shape")]))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits memory")
def test_a_run_is_bounded_in_memory_and_time(monkeypatch):
    x, before = np.ones(1, np.float32), resource.getrlimit(resource.RLIMIT_AS)
    assert square(2, 3).logits(x=x).tolist() == [[1, 1], [1, 1]]
    with pytest.raises(InputError, match="too much memory"):
        square(16_000, 0).logits(x=x)
    monkeypatch.setattr(network, "BASE_SECONDS", 0.1)
    with pytest.raises(InputError, match="too long"):
        square(1000, 2000).logits(x=x)
    assert resource.getrlimit(resource.RLIMIT_AS) == before


def test_a_damaged_network_gives_scores_or_a_message(capfd):
    whole, case = Policy.load(RELEASED).parts["priorities"].network, Case(knapsacks(0))
    refused = 0
    for at in np.random.default_rng(0).integers(30_000, size=40):  # where the operators are
        damaged = model_of(whole[:at] + bytes([whole[at] ^ 3]) + whole[at + 1 :])
        try:
            assert len(case.variable_scores(damaged)) == case.problem.columns
        except InputError as error:
            refused += "the network is damaged" in str(error)
    assert refused > 10
    assert capfd.readouterr() == ("", "")


def test_a_network_must_score_each_variable():
    other = onnx.load_from_string(Policy.load(RELEASED).parts["priorities"].network)
    other.graph.output[0].CopyFrom(other.graph.input[0])
    with pytest.raises(InputError, match="does not give 9 scores"):
        Case(knapsacks(0)).variable_scores(model_of(other.SerializeToString()))
    with pytest.raises(InputError, match="cannot be run"):
        Case(knapsacks(0)).variable_scores(model_of(onnx_of([COPY])))


def test_a_guided_solve_writes_nothing_under_the_home_folder(tmp_path):
    (home := tmp_path / "home").mkdir()
    write_problem(GENERATORS["mis"](nodes=60).generate(0), tmp_path / "a.mps")
    script = "import sys, mipguide; print(mipguide.solve(*sys.argv[1:]).guided, end=' '); "
    script += "print('onnxruntime' in sys.modules, 'onnx' in sys.modules)"
    # Nothing is inherited: onnxruntime also keeps quiet where it sees the variables of a CI.
    environment = {"HOME": str(home), "PYTHONPATH": os.environ.get("PYTHONPATH", "")}
    command = [sys.executable, "-c", script, tmp_path / "a.mps", RELEASED]
    assert subprocess.check_output(command, env=environment) == b"True True False\n"
    assert list(home.iterdir()) == []
