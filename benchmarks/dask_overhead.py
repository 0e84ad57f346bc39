"""What Dask costs: the same five-minute campaign on an embedded daemon, and on one worker a core.

Both times include starting the daemons. Starting the scheduler and the workers is left out, and Dask's
profiler is off, as the manual advises.
"""

import argparse
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from benchmarks.loopback_cluster import loopback_cluster
from benchmarks.scoreboard import Scoreboard
from benchmarks.simulate import simulate_command

_CORES = 2
_RESULT = ("games", "wins", "guesses_per_game", "mean_bbbv", "losses_by_stage", "mean_fatal_risk")


def _timed(command: list[str], environment: Mapping[str, str]) -> tuple[dict[str, Any], float]:
    started = time.perf_counter()
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout), time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a few seconds, to see that it works")
    seconds = 3 if parser.parse_args().quick else 300
    board, embedded = Scoreboard("dask_overhead"), {**os.environ, "SWEEPWISE_SERVER": ""}
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder, "campaigns.sqlite")
        probe, _ = _timed(simulate_command(store, 20_000, "--jobs", str(_CORES)), embedded)
        games = round(seconds * _CORES * probe["games"] / probe["cpu_seconds"])
        local, local_seconds = _timed(simulate_command(store, games, "--jobs", str(_CORES)), embedded)
        board.note(f"{games:,} Expert games of safest took {local_seconds:.1f} s on {_CORES} local cores")
        with loopback_cluster(Path(folder), _CORES) as cluster:
            command = simulate_command(store, games, "--scheduler", cluster.address)
            spread, dask_seconds = _timed(command, cluster.environment)
    same = all(local[key] == spread[key] for key in _RESULT)
    board.check("the result on Dask", "the same" if same else "different", "the same", same)
    cost = dask_seconds / local_seconds - 1
    board.check("Dask's extra time", f"{cost:+.1%} ({dask_seconds:.1f} s)", "at most 10%", cost <= 0.10)


if __name__ == "__main__":
    main()
