"""Generates sdk/sweepwise/v1 from proto/. With --check, it only fails if the committed stubs are stale."""

import argparse
import os
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = Path("sweepwise/v1")
STUBS = ROOT / "sdk" / PACKAGE


def run_protoc(*arguments: str) -> None:
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", "")])
    command = [sys.executable, "-m", "grpc_tools.protoc", "--proto_path=.", *arguments]
    subprocess.run(command, cwd=ROOT / "proto", env=os.environ | {"PATH": path}, check=True)


def read_folder(folder: Path) -> dict[str, str]:
    return {path.name: path.read_text(encoding="utf-8") for path in folder.glob("*.py*")}


def generate() -> dict[str, str]:
    sources = sorted((PACKAGE / path.name).as_posix() for path in (ROOT / "proto" / PACKAGE).glob("*.proto"))
    with tempfile.TemporaryDirectory() as out:
        run_protoc(f"--python_out={out}", f"--mypy_out=quiet:{out}", *sources)
        run_protoc(f"--grpc_python_out={out}", f"--mypy_grpc_out=quiet:{out}", "sweepwise/v1/solver.proto")
        package = {"__init__.py": '"""Generated from proto/ by scripts/generate_stubs.py. Do not edit."""\n'}
        return package | read_folder(Path(out) / PACKAGE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if stubs are stale")
    check = parser.parse_args().check
    wanted, present = generate(), read_folder(STUBS)
    stale = sorted(name for name in wanted | present if wanted.get(name) != present.get(name))
    if check and stale:
        sys.exit(f"stale stubs: {', '.join(stale)}. Run python scripts/generate_stubs.py")
    STUBS.mkdir(exist_ok=True)
    for name in stale:
        if name in wanted:
            (STUBS / name).write_text(wanted[name], encoding="utf-8", newline="\n")
        else:
            (STUBS / name).unlink()


if __name__ == "__main__":
    main()
