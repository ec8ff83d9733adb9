"""Joining a script and the modules that it imports, for a page that is one file."""

import re
from pathlib import Path

STATIC = Path(__file__).with_name("static")
_IMPORT = re.compile(r'^import (?:\{[\w$,\s]*\} from )?"([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=const |function |async |class |let )", re.MULTILINE)
_UNSUPPORTED = re.compile(
    r"^import [^;]*\bas\b|^import [^{\"]|^export (\{|\*|default)|</script", re.MULTILINE
)


def locate(name: str, folder: Path) -> Path:
    """The file that a page or a script in `folder` means: a shared one, or one beside it."""
    shared = name.removeprefix("/static/")
    return (STATIC / shared if shared != name else folder / name).resolve()


def bundle(script: Path) -> str:
    """One module: all that `script` imports, each once and before its users, then `script`.

    The modules share one scope, so their top-level names must differ.
    """
    modules: dict[Path, str] = {}

    def add(path: Path) -> None:
        text = path.read_text("utf-8")
        if found := _UNSUPPORTED.search(text):
            raise ValueError(f"{path.name} cannot be inlined: it has {found[0]!r}.")
        for name in _IMPORT.findall(text):
            add(locate(name, path.parent))
        modules.setdefault(path, _EXPORT.sub("", _IMPORT.sub("", text)))

    add(script)
    return "\n".join(modules.values())
