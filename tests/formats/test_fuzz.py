import os
import subprocess
import sys

import pytest

from tests.support import ROOT


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap on memory")
def test_damaged_files_are_read_or_refused_within_the_caps():
    run = subprocess.run(
        [sys.executable, "-m", "tests.formats.fuzz", "4000"],
        cwd=ROOT,
        env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    read, refused = map(int, run.stdout.split())
    assert min(read, refused) > 400, "the damage must reach past the headers, and must matter"
