"""Times a new process up to its first reset, with an empty compile cache, against a git revision.

python benchmarks/startup.py REVISION
"""

import argparse
import io
import os
import subprocess
import sys
import tarfile
import tempfile
from functools import partial
from pathlib import Path

from table import Row, in_turns, show

ROOT = Path(__file__).resolve().parent.parent
ENV_IDS = ("SpatialCount-v0", "Household-coffee01-v0")
SCRIPT = "import sys, gymnasium, groundgym; gymnasium.make(sys.argv[1]).reset(seed=0)"


def first_reset(source, env_id, bytecode):
    """Python imports from the folder that it runs in, ahead of what is installed."""
    with tempfile.TemporaryDirectory() as cache:
        kept = {"PYTHONPYCACHEPREFIX": str(bytecode), "PYTHONDONTWRITEBYTECODE": ""}
        variables = os.environ | kept | {"GROUNDGYM_CACHE_DIR": cache}
        command = [sys.executable, "-c", SCRIPT, env_id]
        subprocess.run(command, cwd=source, env=variables, check=True)


def rows(revision):
    archive = subprocess.check_output(["git", "archive", revision, "groundgym"], cwd=ROOT)
    with tempfile.TemporaryDirectory() as old, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(old, filter="data")
        for env_id in ENV_IDS:
            run = partial(first_reset, env_id=env_id, bytecode=Path(old, "bytecode"))
            ms = in_turns({each: (partial(run, each), 1) for each in (ROOT, old)}, rounds=3)
            yield Row(f"`{env_id}`, to its first reset", ms[ROOT], revision, ms[old], target=1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("revision", help="such as the last release")
    show(rows(parser.parse_args().revision))
