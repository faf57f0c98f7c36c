import subprocess
import sys


def test_only_training_imports_torch():
    script = """
import importlib, pkgutil, sys
import mipguide.cli, mipguide.methods, mipguide.stages
for package in (mipguide.methods, mipguide.stages):
    for module in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f"{package.__name__}.{module.name}")
print("torch" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
