"""Fetch the scoring photos and clips with git, and check them. What is there already is kept.

They are other people's, and many state no licence: use them for scoring, and pass none on.
"""

import argparse
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from cheney.evaluate.progress import ProgressBar
from cheney.tricks.errors import CheneyError
from datasets.material import cache_folder
from datasets.scoring.fetching import LIST, REPOSITORIES, fetch, read_list, write_labels


def main(argv: Sequence[str] | None = None) -> int:
    """0: all are there; 1: some are not, and the labels leave those out; 2: nothing was tried."""
    parser = argparse.ArgumentParser(prog="python -m datasets.scoring", description=__doc__)
    parser.add_argument("--into", type=Path, default=cache_folder(), help="default: %(default)s")
    parser.add_argument("--host", default="https://github.com", help="a mirror's address")
    parser.add_argument("--list", type=Path, default=LIST)
    options = parser.parse_args(argv)
    folder, fetched = options.into, []
    if not shutil.which("git"):
        parser.exit(2, "git is not installed. Install it, and run this again.\n")
    if any(folder.glob("*")) and not (folder / REPOSITORIES).is_dir():
        parser.exit(2, f"{folder} holds other files. Give --into a new folder.\n")
    progress = ProgressBar(0)
    try:
        entries = read_list(options.list)
        (folder / REPOSITORIES).mkdir(parents=True, exist_ok=True)
        for done, entry in enumerate(entries):
            progress.reach(done, len(entries))
            try:
                fetch(entry, folder, options.host)
                fetched.append(entry)
            except CheneyError as error:
                progress.clear()
                print(f"{entry['file']}, from {entry['repository']}: {error}", file=sys.stderr)
        write_labels(fetched, folder)
    except OSError as error:
        parser.exit(2, f"{error.filename}: {error.strerror}. Check the name and the disk.\n")
    finally:
        progress.clear()
    print(f"{len(fetched)} of {len(entries)} photos and clips are in {folder}")
    return int(len(fetched) < len(entries))


if __name__ == "__main__":
    sys.exit(main())
