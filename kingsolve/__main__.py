"""``python -m kingsolve`` is the ``kingsolve`` command."""

import sys

from kingsolve.cli import main

if __name__ == "__main__":
    sys.exit(main())
