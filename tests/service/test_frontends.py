"""The `sweepwise` command and its plugins."""

import json
import os
import subprocess
import sys

import pytest

from tests.service.helpers import ONE_TWO_ONE, assert_refused, free_port, run
from tests.support import ROOT, SWEEPWISE, require_module

EXAMPLE = ROOT / "examples" / "hint-frontend"


@pytest.fixture(scope="module")
def plugins(tmp_path_factory):
    """The example, built and installed by pip, beside a package that fails on import."""
    require_module("pip")
    require_module("hatchling")
    site = tmp_path_factory.mktemp("site")
    install = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation"]
    subprocess.run([*install, "--quiet", "--target", site, EXAMPLE], check=True)
    (site / "faulty.py").write_text("print('faulty was imported')\nraise OSError('no licence')")
    (info := site / "faulty-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: faulty\nVersion: 1\n")
    (info / "entry_points.txt").write_text(
        "[sweepwise.frontends]\nbroken = faulty:main\nstatus = faulty:main\n"
    )
    return {"PYTHONPATH": str(site)}


def test_the_example_plugin_runs(plugins, run_cli, tmp_path):
    (tmp_path / "board.mine").write_text(str(ONE_TWO_ONE))
    done = run_cli("hint", tmp_path / "board.mine", env=plugins)
    assert (done.stdout, done.stderr) == ("Open B0: 100% safe\n", "")


def test_the_manual_shows_the_example_as_it_is():
    manual = (ROOT / "docs" / "frontend-plugins.md").read_text(encoding="utf-8")
    assert (EXAMPLE / "hint_frontend.py").read_text() in manual


def test_a_broken_plugin_breaks_only_itself(plugins, run_cli):
    overview = run("--help", env=plugins).stdout
    assert "Name the one cell to open next." in overview and "broken" in overview
    assert "was imported" not in overview
    assert json.loads(run_cli("status", "--json", env=plugins).stdout)["version"]
    assert_refused(run("broken", env=plugins), 1, "remove the package faulty")


def test_doctor_finds_the_broken_plugin(plugins, run_cli):
    done = run_cli("doctor", "--json", env=plugins | {"DISPLAY": "", "WAYLAND_DISPLAY": ""})
    findings = [json.loads(line) for line in done.stdout.splitlines()]
    (failure,) = [each for each in findings if each["state"] == "failed"]
    assert (done.returncode, failure["fix"]) == (1, "reinstall or remove the package faulty")
    assert {"daemon", "frontends", "formats", "display"} <= {each["check"] for each in findings}
    assert all(each["fix"] for each in findings if not each["ok"])


def test_doctor_and_status_exit_with_3_without_a_daemon():
    nowhere = {"SWEEPWISE_SERVER": f"127.0.0.1:{free_port()}", "SWEEPWISE_RETRY_SECONDS": "0", "DISPLAY": ""}
    assert_refused(run("status", env=nowhere), 3, "no daemon answers")
    done = run("doctor", env=nowhere)
    assert done.returncode == 3 and "sweepwise serve" in done.stdout


def test_wrong_usage_exits_with_2():
    assert_refused(run("solv"), 2, "did you mean 'solve'")
    assert_refused(run("status", "--nonsense"), 2, "--nonsense")


def test_a_closed_pipe_is_no_error_to_read_about():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*SWEEPWISE, "--help"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")
