"""Write a static site that runs cheney in a phone's browser. Put it on any https host."""

import argparse
import sys
from pathlib import Path

from cheney.tricks.errors import CheneyError
from pocket.builder.output import write_site
from pocket.builder.runtime import runtime_files
from pocket.builder.site import site_files


def main() -> int:
    parser = argparse.ArgumentParser("start.py pocket", description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", help="made if need be; other files in it stay")
    name = parser.parse_args().folder
    if not name:
        parser.error("name a folder for the site")
    folder = Path(name).expanduser()
    try:
        write_site(folder, site_files(runtime_files()))
    except (CheneyError, OSError) as error:
        cause = isinstance(error, OSError) and f"{error.filename or folder}: {error.strerror}."
        print(f"{cause} Name a folder that can be written." if cause else error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    print(
        f"Wrote {folder / 'index.html'}. Put the folder on an https host, and open it on a phone."
    )
    return 0


if __name__ == "__main__":
    sys.exit(main())
