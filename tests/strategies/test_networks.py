"""What the networks are told, and that the compiled layers compute what the weights say."""

import numpy as np
import pytest
from hypothesis import given, settings

from sweepwise import Position, Strategy
from sweepwise_server.engine.count import count
from sweepwise_server.engine.counter import Problem, load_problem
from sweepwise_server.engine.pool import DEFAULT_MEMORY
from sweepwise_server.engine.workspace import COUNTED
from sweepwise_server.strategies import cell_features as inputs
from sweepwise_server.strategies.lookahead import rate, start_looking
from sweepwise_server.strategies.network import (
    CELL_INPUTS,
    PLAIN_INPUTS,
    WEIGHTS_FILE,
    rate_position,
)
from sweepwise_server.strategies.player import Player
from sweepwise_server.strategies.policy import configure
from tests.engine.positions import small_positions


@pytest.fixture(scope="module")
def player():
    player = Player()
    configure(player, Strategy("best"))
    player.workspace.memory_limit = DEFAULT_MEMORY
    return player


def describe(player, position):
    """Returns each described cell's row of inputs, by the cell's name."""
    load_problem(player.workspace, Problem(position.cells, position.mines))
    start_looking(player)
    assert count(player.workspace) == COUNTED
    if rate(player) == 1 and not player.workspace.board.unknown:
        return {}
    network, board = player.network, player.workspace.board
    rows = network.cells[: network.rows * CELL_INPUTS].reshape(-1, CELL_INPUTS)
    return {str(board.cell_at(cell)): row.copy() for cell, row in zip(network.row_cell, rows, strict=False)}


@settings(max_examples=100)
@given(position=small_positions(most_covered=14))
def test_the_compiled_network_agrees_with_numpy(player, position):
    rows = np.array(list(describe(player, position).values()), float)
    if not len(rows):
        return
    weights, network = np.load(WEIGHTS_FILE), player.network

    def layer(name, values):
        return values @ weights[name][:-1] + weights[name][-1]

    def pooled(kind, cells):
        return 0.1 * layer(f"{kind}_embedding", layer(f"{kind}_layer", cells).clip(0)).clip(0).sum(0)

    safe, uncertain = np.split(rows, [network.safe_rows])
    joined = np.concatenate(
        [network.inputs[:PLAIN_INPUTS], pooled("safe", safe), pooled("uncertain", uncertain)]
    )
    logit = layer("value_layer", layer("narrow_layer", layer("hidden_layer", joined).clip(0)).clip(0))[0]
    assert rate_position(network) == pytest.approx(1 / (1 + np.exp(-logit)), abs=1e-4)


def on_expert(rows):
    return Position.from_rows([row.ljust(30, "H") for row in rows + [""] * (16 - len(rows))], 99)


def test_a_walled_in_patch_is_a_room_of_its_own(player):
    rows = describe(player, on_expert(["HH-", "H1-", "---", "HHH", "H3H"]))
    assert rows["A0"][inputs.ROOM_SIZE] == pytest.approx(2 * (1 - 3 / 40))
    assert rows["A0"][inputs.ROOM_IS_LIVE] == 0
    assert rows["A3"][inputs.ROOM_SIZE] == 0
    assert rows["A3"][inputs.ROOM_RISK] == pytest.approx(3 * 3 / 8)


def test_a_pair_is_owed_as_often_as_all_that_could_settle_it_are_mines(player):
    rows = describe(player, on_expert(["HHH", "1--", "---"]))
    density = player.workspace.interior_risk
    assert rows["A0"][inputs.CHAIN_TELLERS] == rows["B0"][inputs.CHAIN_TELLERS] == 1.5
    assert rows["A0"][inputs.CHAIN_LOSS] + rows["B0"][inputs.CHAIN_LOSS] == pytest.approx(10 * 0.5 * density)
    assert player.outlook.forced_cell == 0
