import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def shell(tmp_path):
    """Run a script that may call costsect and pytest, and give what it printed."""
    binary = Path(os.environ.get("COSTSECT", Path(__file__).parents[2] / "target/debug/costsect"))
    path = os.pathsep.join([str(binary.parent), str(Path(sys.executable).parent), os.defpath])

    def run(script):
        done = subprocess.run(
            ["sh", "-ec", script],
            cwd=tmp_path,
            env={**os.environ, "PATH": path, "XDG_STATE_HOME": str(tmp_path / "state")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def cli(shell):
    """Run the command line with --json, and give what it printed."""

    def run(command, *arguments):
        return json.loads(shell(shlex.join(["costsect", command, "--json", *map(str, arguments)])))

    return run


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "search.jsonl"
