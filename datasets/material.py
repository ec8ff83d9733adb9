"""Where other people's photos, clips and art are kept. None is part of the project."""

import os
from pathlib import Path

from platformdirs import user_cache_path

SETTING = "CHENEY_MATERIAL"
HELP = f"the folder with photos/, video/ and art/ (default: {SETTING}, or else the cache)"


def cache_folder() -> Path:
    """Where `python -m datasets.scoring` puts what it fetches."""
    return user_cache_path("cheney", appauthor=False) / "material"


def material_folder() -> Path:
    """The folder that the setting names, or else the cache."""
    return Path(os.environ.get(SETTING) or cache_folder()).expanduser().absolute()
