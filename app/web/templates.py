"""Rendering pages from Jinja templates. Every value is escaped, and a missing one is an error."""

import base64
import hashlib
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup

from cheney.web.inline import bundle, locate


def render(file: Path, /, **values: object) -> str:
    """Render a template. It may extend `base.html`, and include the files beside it."""
    return template(file).render(values)


def template(file: Path, parts: Path | None = None) -> Template:
    """The template itself. It may also include the files in the folder `parts`."""
    return _environment(file.parent, parts or file.parent).get_template(file.name)


@cache
def _environment(folder: Path, parts: Path) -> Environment:
    environment = Environment(
        loader=FileSystemLoader([folder, parts, Path(__file__).parent]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(
        inline_style=lambda name: Markup(locate(name, folder).read_text("utf-8")),
        inline_script=lambda name: Markup(bundle(locate(name, folder))),
    )
    environment.filters["sha256"] = _sha256
    return environment


def _sha256(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
