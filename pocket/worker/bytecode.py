"""Keeping compiled modules from one start to the next. Compiling them is most of a first start."""

import io
import marshal
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from types import CodeType, ModuleType

_SIZE_BYTES = 4


class BytecodeCache:
    """Once installed, it imports each Python module from its store, or else compiles it.

    The store is a run of records: a size, then a module's name, file, folders and code, marshalled.
    """

    def __init__(self, stored: bytes) -> None:
        self._waiting: dict[str, tuple[str, list[str] | None, CodeType]] = {}
        self._new: list[bytes] = []
        records = io.BytesIO(stored)
        while records.tell() < len(stored):
            size = int.from_bytes(records.read(_SIZE_BYTES))
            name, module = marshal.loads(records.read(size))
            self._waiting[name] = module

    def install(self) -> None:
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def new_records(self) -> list[bytes]:
        """What must be added to the store, for the modules compiled since the last call."""
        records, self._new = self._new, []
        return records

    def drop_imported_files(self, folder: str) -> None:
        """Free the memory that holds the files of this folder's modules which are now loaded."""
        files = {getattr(module, "__file__", None) or "" for module in sys.modules.values()}
        for file in files:
            if file.startswith(f"{folder}/"):
                Path(file).unlink()

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in self._waiting:
            found = PathFinder.find_spec(name, path)
            if not (found and found.origin and found.origin.endswith(".py")):
                return found
            code = found.loader.get_code(name)  # type: ignore[union-attr]
            self._waiting[name] = found.origin, found.submodule_search_locations, code
            record = marshal.dumps((name, self._waiting[name]))
            self._new.append(len(record).to_bytes(_SIZE_BYTES) + record)
        origin, folders, _ = self._waiting[name]
        spec = ModuleSpec(name, self, origin=origin)  # type: ignore[arg-type]
        spec.submodule_search_locations, spec.has_location = folders, True
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """Leave it to Python."""

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        exec(self._waiting.pop(module.__spec__.name)[2], vars(module))
