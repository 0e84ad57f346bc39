"""`sweepwise play`."""

import gc
import os
import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from sweepwise.board import FirstClick, Level
from sweepwise.cell import Cell
from sweepwise.endpoint import Endpoint
from sweepwise.errors import InvalidInput
from sweepwise.options import (
    FirstClickOption,
    LevelOption,
    MinesOption,
    SeedOption,
    StrategyOption,
    with_endpoint,
)
from sweepwise_tui.storage.settings import Theme
