"""Trains by fitted value iteration: play with the current networks, fit them to the labels, and repeat.

python -m training.strength.train --batches 6000 --output weights.npz
"""

import argparse
import math
import random
import time
from collections import deque
from pathlib import Path

import numpy as np
import torch

from sweepwise.analysis import Strategy
from sweepwise.board import FirstClick, Level
from sweepwise.simulation import Simulation
from sweepwise_server.engine.pool import DEFAULT_MEMORY
from sweepwise_server.engine.sample import seed_samples
from training.strength.model import Batch, Model, take_batch
from training.strength.selfplay import BATCH, CHOICES, Examples, fill

# Seeds from 1000 on are for training and tuning. Reported win rates use seeds below that.
_FIRST_SEED = 1000
_TEACHER = Strategy("fast", {"breadth": CHOICES, "endgame": 300, "depth": 1})
_BOARDS = {
    ("expert", FirstClick.SAFE): 44,
    ("expert", FirstClick.ZERO): 30,
    ("intermediate", FirstClick.SAFE): 6,
    ("intermediate", FirstClick.ZERO): 3,
    ("beginner", FirstClick.SAFE): 3,
    ("8x8x10", FirstClick.SAFE): 2,
    ("16x16x54", FirstClick.SAFE): 5,
    ("30x16x120", FirstClick.ZERO): 4,
    ("10x10x28", FirstClick.SAFE): 2,
    ("50x40x400", FirstClick.ZERO): 1,
}


def play_batch(examples: Examples, weights: dict[str, np.ndarray], seed: int, chance: random.Random) -> Batch:
    table = examples.immortal.table
    examples.clear()
    while examples.size < BATCH:
        level, first_click = chance.choices(list(_BOARDS), list(_BOARDS.values()))[0]
        table.set_up(Simulation(Level.parse(level), first_click, _TEACHER, seed))
        table.player.network.set_weights(weights)
        table.player.memo_salt += seed + examples.next_game // 5000
        fill(examples, min(examples.size + BATCH // 8, BATCH))
    return take_batch(examples)


def train(options: argparse.Namespace) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(options.seed)
    chance, examples, model = random.Random(options.seed), Examples(), Model()
    workspace = examples.immortal.table.player.workspace
    workspace.memory_limit = DEFAULT_MEMORY
    seed_samples(workspace, options.seed, 0)
    if options.start:
        model.restore(dict(np.load(options.start)))
    optimiser = torch.optim.Adam(model.parameters(), betas=(0.9, 0.99), fused=True)
    average = {name: weights.copy() for name, weights in model.export().items()}
    recent: deque[Batch] = deque()
    playing = fresh_loss = fresh_guess_loss = 0.0
    for step in range(1, options.batches + 1):
        started = time.process_time()
        recent.append(play_batch(examples, average, _FIRST_SEED + options.seed, chance))
        playing += time.process_time() - started
        # Labels age as the networks improve, quickly at first.
        if len(recent) > (options.memory if options.start else min(10 + step // 4, options.memory)):
            recent.popleft()
        rate = options.rate * (0.02 + 0.49 * (1 + math.cos(math.pi * step / options.batches)))
        optimiser.param_groups[0]["lr"] = rate * min(step / 50, 1)
        for batch in [recent[-1], *chance.choices(recent, k=options.reuse - 1)]:
            value_loss, guess_loss = model.value_loss(batch), model.guess_loss(batch)
            if batch is recent[-1]:
                fresh_loss, fresh_guess_loss = (
                    fresh_loss + value_loss.item(),
                    fresh_guess_loss + guess_loss.item(),
                )
            optimiser.zero_grad()
            (value_loss + guess_loss).backward()
            optimiser.step()
        for name, weights in model.export().items():
            average[name] += (weights - average[name]) / min(1 + step / 40, 100)
        if step % 250 == 0 or step == options.batches:
            np.savez(options.output, **average)
            print(
                f"batch {step}: losses {fresh_loss / 250:.4f} {fresh_guess_loss / 250:.3f}, "
                f"{playing:.0f} s of {time.process_time():.0f} s playing",
                flush=True,
            )
            fresh_loss = fresh_guess_loss = 0.0


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--output", type=Path, required=True)
    parser.add_argument("--start", type=Path, help="weights to go on from")
    parser.add_argument("--batches", type=int, default=6000, help="of about 1,000 positions each")
    parser.add_argument("--memory", type=int, default=1500, help="batches kept for reuse")
    parser.add_argument("--reuse", type=int, default=5, help="steps of learning for each new batch")
    parser.add_argument("--rate", type=float, default=2e-3)
    parser.add_argument("--seed", type=int, default=0)
    train(parser.parse_args())
