"""Lets `python -m envelopegen` run the command line."""

import sys

from envelopegen.cli import main

sys.exit(main())
