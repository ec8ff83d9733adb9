"""`python -m cheney`."""

import sys

from cheney.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
