"""Run the `ensembles` command as ``python -m ensembles.ledger``."""

import sys

from ensembles.cli import main

sys.exit(main())
