"""Runs the benchmarks, on Linux. It exits with 1 if one misses its target.

python scripts/dev.py python -m tests.benchmarks [NAME...]
"""

import argparse
import os
import subprocess
import sys

from tests.benchmarks import every_action
from tests.benchmarks.cases import KINDS

# Each runs in a process of its own. `start_up` needs a build and a display, so it runs only when named.
USUAL = (
    "every_action",
    "peers",
    "many_skills",
    "prerequisites",
    "subspace",
    "reading",
    "accuracy",
    "hidden_answers",
    "year",
    "rough_handling",
)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"{', '.join(USUAL)} or start_up")
    parser.add_argument("--students", type=int, nargs="+", default=[30, 3_000, 100_000])
    parser.add_argument("--skills", type=int, nargs="+", default=[4, 15, 40])
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=list(KINDS))
    parser.add_argument("--parts", nargs="+", choices=every_action.PARTS, default=every_action.PARTS)
    options = parser.parse_args()
    if "DISPLAY" not in os.environ:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ.setdefault("QT_LOGGING_RULES", "default.warning=false")  # of all that it cannot do
    missed = []
    for name in options.names or USUAL:
        print(f"\n== {name}", flush=True)
        if name == "every_action":
            failed = every_action.main(options.students, options.skills, options.kinds, options.parts)
        else:
            failed = subprocess.call([sys.executable, "-m", f"tests.benchmarks.{name}"])
        missed += [name] if failed else []
    return f"\nMissed a target: {', '.join(missed)}" if missed else 0


if __name__ == "__main__":
    sys.exit(main())
