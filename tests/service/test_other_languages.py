"""The protocol's guards, and clients that know nothing of the SDK."""

import json
import shutil
import subprocess

from tests.support import ROOT, missing, require_program


def call(program, *arguments, cwd=ROOT):
    return subprocess.run([require_program(program), *arguments], cwd=cwd, capture_output=True, text=True)


def test_the_protocol_is_tidy_and_keeps_its_promises():
    for arguments in ("lint", "format --diff --exit-code", "breaking --against proto/baseline.binpb"):
        done = call("buf", *arguments.split())
        assert done.returncode == 0, done.stdout + done.stderr


def test_a_breaking_change_is_caught(tmp_path):
    shutil.copytree(ROOT / "proto", tmp_path / "proto")
    shutil.copy(ROOT / "buf.yaml", tmp_path)
    board = tmp_path / "proto/sweepwise/v1/board.proto"
    board.write_text(board.read_text().replace("density = 3", "density = 4"))
    done = call("buf", "breaking", "--against", "proto/baseline.binpb", cwd=tmp_path)
    assert done.returncode and "density" in done.stdout


def test_grpcurl_needs_only_reflection(daemon):
    assert "sweepwise.v1.SolverService" in call("grpcurl", "-plaintext", daemon, "list").stdout.split()

    def solve(mines):
        request = json.dumps({"position": {"rows": ["HHH", "121"], "mines": mines}})
        return call("grpcurl", "-plaintext", "-d", request, daemon, "sweepwise.v1.SolverService/Solve")

    answer = json.loads(solve(2).stdout)
    assert answer["deductions"]["safe_cells"] == [1]
    assert answer["map"]["probabilities"] == [1, 0, 1, "NaN", "NaN", "NaN"]
    assert all(words in solve(3).stderr for words in ("InvalidArgument", '"max_mines": 2'))


def test_the_node_client(daemon):
    folder = ROOT / "examples" / "node-client"
    if not (folder / "node_modules").is_dir():
        missing("run `npm install --prefix examples/node-client`")
    done = call("node", folder / "client.js", daemon, "2", "HHH", "121")
    assert done.stdout.splitlines() == ["safe: (1, 0)", "risks: 1.00 0.00 1.00 - - -", "open: (1, 0)"]
    assert call("node", folder / "client.js", daemon, "3", "HHH", "121").stderr.startswith("INVALID_ARGUMENT")
