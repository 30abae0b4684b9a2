"""`python -m annstudio`"""

import sys

from annstudio.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
