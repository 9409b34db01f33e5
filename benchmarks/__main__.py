"""python -m benchmarks [PART]..."""

import runpy
import sys

PARTS = ("generating", "reading", "commands", "verifying", "diffing")

wanted, sys.argv[1:] = sys.argv[1:] or PARTS, []
for part in wanted:
    if part not in PARTS:
        sys.exit(f"The parts are {', '.join(PARTS)}.")
    print(f"\n== {part}", flush=True)
    runpy.run_module(f"benchmarks.{part}", run_name="__main__")
