"""Finds the commands that packages offer in the entry-point group `sweepwise.frontends`."""

import ast
import functools
import importlib.util
import inspect
from collections.abc import Callable
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path


def installed_frontends() -> dict[str, EntryPoint]:
    """By command name, importing none. Of two with one name, Sweepwise's own wins, else the first found."""
    found: dict[str, EntryPoint] = {}
    for entry in entry_points(group="sweepwise.frontends"):
        if entry.name not in found or package_of(entry) == "sweepwise":
            found[entry.name] = entry
    return found


def package_of(entry: EntryPoint) -> str:
    return entry.dist.name if entry.dist else entry.module


def build_command(entry: EntryPoint) -> Callable[[list[str]], object]:
    """Imports the plugin, which may raise anything. The result takes arguments, and ends by SystemExit."""
    import typer

    function = entry.load()
    app = typer.Typer(add_completion=False, rich_markup_mode=None)
    settings = {"help_option_names": ["--help", "-h"], "max_content_width": 110}
    app.command(entry.name, help=_help_text(function), context_settings=settings)(function)
    return functools.partial(typer.main.get_command(app).main, prog_name=f"sweepwise {entry.name}")


def _help_text(function: object) -> str:
    """The docstring, with examples and indented paragraphs marked so that Typer keeps their lines."""
    paragraphs = (inspect.getdoc(function) or "").split("\n\n")
    return "\n\n".join(f"\b\n{text}" if _is_preformatted(text) else text for text in paragraphs)


def _is_preformatted(paragraph: str) -> bool:
    starts = (" ", "sweepwise ", "$ ", "- ")
    return "\b" not in paragraph and any(line.startswith(starts) for line in paragraph.splitlines())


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
