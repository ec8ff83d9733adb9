"""Keeping compiled modules from one start to the next. Compiling them is most of a first start."""

import marshal
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import CodeType, ModuleType


class BytecodeCache:
    """Once installed, it imports each Python module from its store, or else adds it."""

    def __init__(self, stored: bytes) -> None:
        self._modules: dict[str, tuple[str, list[str] | None, CodeType]]
        self._modules = marshal.loads(stored) if stored else {}
        self._stored = len(self._modules)

    def install(self) -> None:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def news(self) -> bytes | None:
        """The whole store, if modules have been added to it since it was last given."""
        grown, self._stored = len(self._modules) > self._stored, len(self._modules)
        return marshal.dumps(self._modules) if grown else None

    def drop_imported_files(self, folder: str) -> None:
        """Free the memory that holds the files of this folder's modules which are now loaded."""
        files = {getattr(module, "__file__", None) or "" for module in sys.modules.values()}
        for file in files:
            if file.startswith(f"{folder}/"):
                Path(file).unlink()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in self._modules:
            found = PathFinder.find_spec(name, path)
            if not (found and found.origin and found.origin.endswith(".py")):
                return found
            code = found.loader.get_code(name)  # type: ignore[union-attr]
            self._modules[name] = found.origin, found.submodule_search_locations, code
        origin, folders, _ = self._modules[name]
        spec = ModuleSpec(name, self, origin=origin)  # type: ignore[arg-type]
        spec.submodule_search_locations, spec.has_location = folders, True
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave it to Python."""

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        exec(self._modules[module.__spec__.name][2], vars(module))
