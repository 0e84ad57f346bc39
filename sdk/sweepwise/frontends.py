"""Finds the commands that packages offer in the entry-point group `sweepwise.frontends`."""

import ast
import importlib.util
from collections.abc import Callable
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from sweepwise.errors import SweepwiseError


def installed_frontends() -> dict[str, EntryPoint]:
    """By command name, importing none. Where two share a name, the first in import order wins, ours first."""
    found: dict[str, EntryPoint] = {}
    for entry in entry_points(group="sweepwise.frontends"):
        if entry.name not in found or package_of(entry) == "sweepwise":
            found[entry.name] = entry
    return found


def package_of(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else entry.module


def load_plugin(entry: EntryPoint) -> Callable[..., object]:
    try:
        plugin: Callable[..., object] = entry.load()
    except (Exception, SystemExit) as error:
        raise broken_plugin(entry, error) from error
    return plugin


def broken_plugin(entry: EntryPoint, error: BaseException) -> SweepwiseError:
    return SweepwiseError(
        f"the plugin '{entry.name}' cannot be loaded ({type(error).__name__}: {error}): "
        f"reinstall or remove the package {package_of(entry)}"
    )


def summary_of(entry: EntryPoint) -> str:
    """The first line of the command's docstring, read from its source so that none of it runs."""
    try:
        spec = importlib.util.find_spec(entry.module)
        source = ast.parse(Path(spec.origin).read_bytes()) if spec and spec.origin else None
    except (Exception, SystemExit):  # Finding a module imports its package, which may raise anything.
        source = None
    for node in source.body if source else ():
        if isinstance(node, ast.FunctionDef) and node.name == entry.attr:
            return (ast.get_docstring(node) or "").partition("\n")[0]
    return f"From the package {package_of(entry)}."
