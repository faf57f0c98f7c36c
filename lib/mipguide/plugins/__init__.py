"""mipguide as a solver of each modelling layer that has a hook for one."""

import importlib
import importlib.util
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

PYOMO = "pyomo.environ"


def register_with_pyomo() -> None:
    """Now, or once the user imports it: Pyomo has no entry points, and takes a second to load."""
    if sys.modules.get(PYOMO):
        importlib.import_module(f"{__name__}.pyomo")
    else:
        sys.meta_path.insert(0, _PyomoWatcher())


class _PyomoWatcher:
    """A finder that finds nothing of its own."""

    _is_asking = False

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        if name != PYOMO or self._is_asking:
            return None
        self._is_asking = True
        try:
            spec = importlib.util.find_spec(name)
        finally:
            self._is_asking = False
        if spec and spec.loader:
            load = spec.loader.exec_module

            def load_and_register(module: ModuleType) -> None:
                load(module)
                register_with_pyomo()

            spec.loader.exec_module = load_and_register  # type: ignore[method-assign]
        return spec
