"""Sets Sweepwise up in `.venv` with nothing but Python 3.11 or later, and runs it.

python3 run.py solve examples/expert.mine     any `sweepwise` command
python3 run.py test                           the tests; further arguments go to pytest
"""

import compileall
import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extra: str) -> None:
    """Does nothing if this was done since `pyproject.toml` last changed."""
    stamp = VENV / f"installed{extra and '-' + extra}"
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing Sweepwise into {VENV} (once)...", file=sys.stderr, flush=True)
    if not (
        PYTHON.exists() and subprocess.run([PYTHON, "-m", "pip", "-V"], capture_output=True).returncode == 0
    ):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    command = [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", f".[{extra}]" if extra else "."]
    if subprocess.run(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        sys.exit("The installation failed: see pip's messages above.")
    for folder in ("sdk", "server", "clients"):
        compileall.compile_dir(ROOT / folder, quiet=2)
    stamp.write_text(wanted)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script is what an old Python is given
        sys.exit("Sweepwise needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        install("test")
        os.chdir(ROOT)
        # A file's tests share its daemons and displays, so each file stays in one process.
        in_parallel = ["--numprocesses=auto", "--maxprocesses=4", "--dist=loadfile"]
        command = [str(PYTHON), "-m", "pytest", *in_parallel, *arguments[1:]]
    else:
        install("")
        command = [str(PYTHON), "-m", "sweepwise", *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)


if __name__ == "__main__":
    main(sys.argv[1:])
