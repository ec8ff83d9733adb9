"""The file that names a YOLO data set's classes: YAML, or text with a name a line."""

import re
from pathlib import Path

import yaml

from cheney.evaluate.labels.label import at_line
from cheney.storage.text import read_text
from cheney.tricks.cards import JOKER, AnyCard, Down, Joker
from cheney.tricks.class_names import parse_class_name
from cheney.tricks.errors import CheneyError
from cheney.vision.sources.inputs import FileError

Meaning = AnyCard | Down | None

_YAML = (".yaml", ".yml")
_LARGEST_FILE = 1  # megabyte
_MOST_ALIASES = 20


def is_class_file(path: Path) -> bool:
    """Whether a file is named as Ultralytics, CVAT, Label Studio or Roboflow names its classes."""
    name = path.name.lower()
    return name == "classes.txt" or name.endswith((*_YAML, ".names", "_darknet.labels"))


def lists_classes(path: Path) -> bool:
    """Whether such a file does name classes. Most YAML files are about something else."""
    if path.suffix.lower() not in _YAML:
        return is_class_file(path)
    try:
        return bool(re.search(r"(?im)(^|[{,])\W*names\W*:", read_text(path, _LARGEST_FILE)))
    except CheneyError:
        return False


def read_settings(path: Path) -> dict[str, object]:
    """A YAML file's keys, in lower case, or a text file's lines as `names`."""
    text = read_text(path, _LARGEST_FILE)
    if path.suffix.lower() not in _YAML:
        names = [line.strip() for line in text.rstrip().split("\n")]
        if text.strip() and "" in names:  # some programs number it, and some do not
            raise at_line(path, names.index("") + 1, "an empty line among the classes. Remove it.")
        return {"names": names}
    try:
        settings = yaml.load(text.replace("\xa0", " ").expandtabs(), _Loader)
    except OverflowError:
        raise FileError(path, f"over {_MOST_ALIASES} YAML aliases. Write the values out.") from None
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        line = mark.line + 1 if mark else 1
        raise at_line(path, line, "not valid YAML. Check its brackets and indents.") from None
    return {k.lower(): v for k, v in settings.items()} if isinstance(settings, dict) else {}


class _Loader(yaml.BaseLoader):
    """Makes only text, lists and dictionaries, and follows few aliases."""

    _aliases = 0

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        self._aliases += self.check_event(yaml.AliasEvent)
        if self._aliases > _MOST_ALIASES:
            raise OverflowError
        return super().compose_node(parent, index)


def class_names(path: Path, names: object) -> dict[int, str]:
    """Each class's name by its number."""
    if isinstance(names, list):
        names = {str(number): name for number, name in enumerate(names)}
    if isinstance(names, dict) and all(
        re.fullmatch("[0-9]{1,6}", key) and isinstance(name, str) for key, name in names.items()
    ):
        return {int(key): name for key, name in names.items()}
    raise FileError(path, "no list of classes. Add one, such as names: [10C, 10D].")


def meaning_of(name: str) -> Meaning:
    """The card, the joker or the back that a class stands for; None for anything else."""
    slot = parse_class_name(name)
    return JOKER if isinstance(slot, Joker) else slot
