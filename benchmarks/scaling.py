"""Measures how the CPU time and peak memory of `groundgym generate` grow with the scenes.

On Linux: python benchmarks/scaling.py
The exit status is 1 if ten times the scenes cost more than the limits below.
"""

import os
import subprocess
import sys
import tempfile

MAX_TIME_RATIO = 11
MAX_MEMORY_RATIO = 1.2
# The options, and the smaller number of scenes. Many cheap scenes would show a small leak.
CASES = {
    "a view and a video": ([], 25),
    "one still question": (["--staged", "--types", "count"], 300),
}


def generate(options, num_scenes):
    """CPU seconds and peak resident MB of one whole command."""
    with tempfile.TemporaryDirectory() as out:
        command = [sys.executable, "-m", "groundgym", "generate", "--out", out, *options]
        command += ["--look", "plain"]
        command += ["--num-scenes", str(num_scenes)]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"failed: {' '.join(command)}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def main():
    missed = False
    for name, (options, few) in CASES.items():
        generate(options, few)  # Fills the cache of compiled passes, which would flatter the ratio.
        small_s, small_mb = generate(options, few)
        large_s, large_mb = generate(options, 10 * few)
        print(
            f"{name}: {few} scenes {small_s:.1f} s, {small_mb:.0f} MB; "
            f"{10 * few} scenes {large_s:.1f} s, {large_mb:.0f} MB; "
            f"{large_s / small_s:.2f} times the time, {large_mb / small_mb:.2f} times the memory",
            flush=True,
        )
        missed |= large_s > MAX_TIME_RATIO * small_s or large_mb > MAX_MEMORY_RATIO * small_mb
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
