"""The memory of a built-in strategy. It holds only what a player can see."""

import numpy as np

from sweepwise_server.engine.workspace import Workspace
from sweepwise_server.jit.memory import Struct, array

MAX_RANKED = 128


class Player(Struct):
    logic: int
    seed: int
    corners: int
    stated_risk: float
    ranked_count: int
    ranked = array(np.int32, MAX_RANKED)
    workspace: Workspace
