"""The bundle's entry point."""

import sys

from annstudio.cli.main import main

sys.exit(main())
