"""The extra `full`, which adds network training, cut generation and the experiments."""

from importlib.util import find_spec

INSTALL = "pip install 'mipguide[full]'"
SEPARATORS = ("mip",)
TRAINING = "onnx", "pytorch_tabnet", "torch", "torch_geometric"
WORKFLOW = *SEPARATORS, *TRAINING, "snakemake"


def installed(modules: tuple[str, ...]) -> bool:
    return all(map(find_spec, modules))
