"""Outside strategies that misbehave, and one that tells what it was given."""

import json
import os
import random
import re
import sys
from pathlib import Path


def raises(position, analysis):
    return 1 // 0


def dies(position, analysis):
    print("last words")
    os._exit(7)


def hangs(position, analysis):
    Path(os.environ["PLUGIN_NOTES"]).write_text(str(os.getpid()))
    re.fullmatch("(a+)+", "a" * 99 + "b")  # Endless, inside one call that holds the interpreter's lock.


def babbles(position, analysis):
    while True:
        print("x" * 1000)


def chatters(position, analysis):
    print('{"cell": [0, 0], "cpu": 0}\n' * 10_000)
    os.write(1, b"\xff\n")
    assert sys.stdin.read() == ""
    return analysis.best.cell


def picks(position, analysis, x=0, y=0):
    return x, y


def forgets(position, analysis):
    pass


def gambles(position, analysis):
    cells = [(x, y) for y in range(position.height) for x in range(position.width)]
    return random.choice([(x, y) for x, y in cells if position.covered[y, x]])


def reports(position, analysis, depth=1, weight=0.5):
    notes = {
        "pid": os.getpid(),
        "parameters": repr((depth, weight)),
        "settings": [name for name in os.environ if name.startswith("SWEEPWISE_")],
        "engine": [name for name in sys.modules if name.startswith("sweepwise_server")],
    }
    Path(os.environ["PLUGIN_NOTES"]).write_text(json.dumps(notes))
    return analysis.best.cell
