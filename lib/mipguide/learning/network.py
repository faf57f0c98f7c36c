"""A network in ONNX, which may come from a stranger: only plain arithmetic, run within bounds."""

import math
import os
import resource
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from google.protobuf.empty_pb2 import Empty
from google.protobuf.message import DecodeError
from google.protobuf.unknown_fields import UnknownFieldSet

from mipguide.errors import InputError

OPERATORS = b"""
    Add BatchNormalization Cast Clip Concat Constant ConstantOfShape CumSum Div Equal Exp Expand
    Gather GatherElements Gemm Greater Identity LeakyRelu MatMul Mul Range ReduceMax ReduceSum Relu
    Reshape ScatterND Shape Sigmoid Slice Softmax Squeeze Sub Tanh TopK Transpose Unsqueeze Where
    Abs Flatten Less Log Max Min Neg Pow ReduceMean Split Sqrt
""".split()
"""Those that mipguide's networks are exported to, and last some that another torch might choose.

Stored networks use them, so none may leave.
"""
MOST_OPERATORS = 5000
"""TabNet, the largest, has under 800."""
PLAIN: dict[str, dict[int, str]] = {
    "model": {1: "", 2: "", 3: "", 5: "", 6: "", 7: "graph", 8: "operator set"},
    "operator set": {1: "domain", 2: ""},
    "graph": {1: "node", 2: "", 5: "tensor", 10: "", 11: "", 12: "", 13: ""},
    "node": {1: "", 2: "", 3: "", 4: "operator", 5: "attribute", 6: "", 7: "domain"},
    "attribute": {1: "", 2: "", 3: "", 4: "", 5: "tensor", 7: "", 8: "", 20: ""},
    "tensor": {1: "", 2: "", 4: "", 7: "", 8: "", 9: ""},
}
"""The fields that each message may have, by their numbers in onnx.proto, and what to check them as.

Importing `onnx` for their names would take longer than many a solve.
"""
FORBIDDEN = {
    ("model", 25): "functions",
    ("attribute", 6): "a subgraph",
    ("attribute", 11): "subgraphs",
    ("tensor", 13): "data in another file",
    ("tensor", 14): "data in another file",
}
"""Fields outside `PLAIN` that a message can name."""
BASE_MEMORY, BASE_SECONDS = 2**29, 10
"""What any network may take. A larger one, or a larger input, may take more."""
_LIMITED = threading.Lock()
"""Held while memory is limited, so that no other thread restores that limit or forks with it."""
os.register_at_fork(
    before=_LIMITED.acquire, after_in_parent=_LIMITED.release, after_in_child=_LIMITED.release
)


def check(network: bytes) -> None:
    """Refuse all but a flat list of known operators, with its weights inside."""
    operators = 0
    try:
        for kind, text in _texts(network, "model"):
            operators += kind == "operator"
            if operators > MOST_OPERATORS:
                raise _not_plain(f"over {MOST_OPERATORS:,} operators")
            if text not in (OPERATORS if kind == "operator" else [b""]):
                raise _not_plain(f"the {kind} {text[:40].decode(errors='replace')!r}")
    except (DecodeError, TypeError):
        operators = 0
    if not operators:
        raise InputError("the network is damaged: it is not an ONNX graph")


def _texts(message: bytes, kind: str) -> Iterator[tuple[str, bytes]]:
    """The operators and domains within a message, which must have only `PLAIN` fields."""
    for field in UnknownFieldSet(Empty.FromString(message)):
        inner = PLAIN[kind].get(number := field.field_number)
        if inner is None:
            raise _not_plain(FORBIDDEN.get((kind, number), f"an unknown field in a {kind}"))
        if inner in PLAIN:
            yield from _texts(field.data, inner)
        elif inner:
            yield inner, field.data


def _not_plain(what: str) -> InputError:
    return InputError(f"the network is damaged, or is not one of mipguide's: it has {what}")


class Network:
    """Checked, and loaded into onnxruntime."""

    def __init__(self, network: bytes) -> None:
        import onnxruntime

        check(network)
        onnxruntime.disable_telemetry_events()  # in case it was imported before mipguide
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        options.add_session_config_entry("session.load_model_format", "ONNX")  # as was checked
        self._size = len(network)
        self._memory = BASE_MEMORY + 16 * self._size
        with _explained(), _more_memory_at_most(self._memory):
            # Folding would compute while loading, where nothing can stop it.
            self._session = onnxruntime.InferenceSession(
                network, options, disabled_optimizers=["ConstantFolding"], enable_fallback=False
            )

    def run(self, inputs: Mapping[str, np.ndarray]) -> np.ndarray:
        import onnxruntime

        # A layer's width grows with the root of the size, and its work with the size itself.
        values = sum(array.size for array in inputs.values())
        memory = self._memory + 8 * math.isqrt(self._size) * values
        seconds = BASE_SECONDS + 1e-9 * self._size * values
        options = onnxruntime.RunOptions()
        timer = threading.Timer(seconds, setattr, (options, "terminate", True))
        timer.start()
        try:
            with _explained(), _more_memory_at_most(memory):
                return self._session.run(None, inputs, options)[0]
        finally:
            timer.cancel()
            timer.join()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # onnxruntime's errors have no common base
        text = str(error)
        if isinstance(error, MemoryError) or "alloc" in text:
            cause = "it takes too much memory"
        elif "terminate flag" in text:
            cause = "it takes too long"
        else:
            cause = f"it cannot be run ({text[:200]!r})"
        raise InputError(f"the network is damaged: {cause}") from None


@contextmanager
def _more_memory_at_most(more: int) -> Iterator[None]:
    """Limits the whole process, since onnxruntime has no limit for one network."""
    if sys.platform != "linux":  # where the limit would have no effect
        yield
        return
    with _LIMITED:
        before = resource.getrlimit(resource.RLIMIT_AS)
        pages = int(Path("/proc/self/statm").read_bytes().split()[0])
        limits = {pages * resource.getpagesize() + more, *before} - {resource.RLIM_INFINITY}
        try:
            resource.setrlimit(resource.RLIMIT_AS, (min(limits), before[1]))
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_AS, before)
