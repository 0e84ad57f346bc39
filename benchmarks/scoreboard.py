"""Prints each figure beside its target as it comes, and keeps a copy on disk."""

from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
RESULTS = ROOT / "benchmarks" / "results"


class Scoreboard:
    def __init__(self, name: str) -> None:
        RESULTS.mkdir(exist_ok=True)
        self._path = RESULTS / f"{name}.txt"
        self._path.write_text("", encoding="utf-8")

    def note(self, line: str) -> None:
        print(line, flush=True)
        with self._path.open("a", encoding="utf-8") as file:
            file.write(line + "\n")

    def check(self, what: str, figure: str, target: str, met: bool) -> None:
        self.note(f"{'ok    ' if met else 'MISSED'} {what}: {figure} (target: {target})")
