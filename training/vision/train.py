"""Trains a network on generated samples and writes its weights into the package.

python -m training.vision.train tiles|text [--samples N] [--epochs N] [--resume]
"""

import argparse
import time
from itertools import islice
from random import Random

import numpy as np
import torch
from torch import Tensor, nn

from sweepwise_autoplay.vision.network import WEIGHTS, normalise
from sweepwise_autoplay.vision.text import ALPHABET
from sweepwise_autoplay.vision.tiles import NO_TILE
from training.vision.text_samples import text_samples
from training.vision.tile_samples import tile_samples

# Channels, kernel, stride and padding of each convolution.
LAYERS = {
    "tiles": [
        (16, (3, 3), (1, 1), (1, 1)),
        (32, (3, 3), (2, 2), (1, 1)),
        (32, (3, 3), (1, 1), (1, 1)),
        (64, (3, 3), (2, 2), (1, 1)),
        (96, (5, 5), (1, 1), (0, 0)),
        (NO_TILE + 1, (1, 1), (1, 1), (0, 0)),
    ],
    "text": [
        (16, (4, 4), (2, 2), (1, 1)),
        (32, (3, 3), (1, 1), (1, 1)),
        (48, (3, 3), (2, 1), (1, 1)),
        (96, (5, 3), (1, 1), (0, 1)),
        (96, (1, 5), (1, 1), (0, 2)),
        (len(ALPHABET), (1, 1), (1, 1), (0, 0)),
    ],
}
# Samples, epochs and batch size.
SCHEDULES = {"tiles": (160_000, 8, 128), "text": (80_000, 6, 32)}
HELD_OUT = 3000


def build(name: str) -> nn.Sequential:
    modules: list[nn.Module] = []
    inputs = 3
    for outputs, kernel, stride, padding in LAYERS[name]:
        modules += [nn.Conv2d(inputs, outputs, kernel, stride, padding), nn.BatchNorm2d(outputs), nn.ReLU()]
        inputs = outputs
    return nn.Sequential(*modules[:-2]).to(memory_format=torch.channels_last)


def resume(name: str, model: nn.Sequential) -> None:
    """Starts from the package's weights. Their batch norms are folded in, so the model's are left out."""
    with np.load(WEIGHTS / f"{name}.npz") as arrays:
        for index, start in enumerate(range(0, len(model), 3)):
            kernel, bias = (torch.from_numpy(arrays[f"{part}{index}"]) for part in ("kernel", "bias"))
            model[start].load_state_dict({"weight": kernel.permute(3, 2, 0, 1), "bias": bias})
            if start + 1 < len(model):
                model[start + 1] = nn.Identity()


def generate(name: str, count: int, seed: int) -> tuple[Tensor, list]:
    source = {"tiles": tile_samples, "text": text_samples}[name](Random(seed))
    images, labels = zip(*islice(source, count), strict=True)
    parts = [normalise(np.stack(images[i : i + 1000])).astype(np.float16) for i in range(0, count, 1000)]
    return torch.from_numpy(np.concatenate(parts)).permute(0, 3, 1, 2), list(labels)


def recolour(images: Tensor) -> Tensor:
    """Swaps the channels and inverts half of the images, so that shape decides and not colour."""
    signs = torch.randint(0, 2, (len(images), 1, 1, 1)) * 2 - 1
    return (images[:, torch.randperm(3)].float() * signs).contiguous(memory_format=torch.channels_last)


def loss_of(name: str, scores: Tensor, labels: list) -> Tensor:
    if name == "tiles":
        return nn.functional.cross_entropy(scores.flatten(1), torch.tensor(labels), label_smoothing=0.005)
    steps = scores[:, :, 0].permute(2, 0, 1).log_softmax(2)
    targets = torch.tensor([ALPHABET.index(symbol) for text in labels for symbol in text])
    lengths = [len(text) for text in labels]
    return nn.functional.ctc_loss(steps, targets, [len(steps)] * len(labels), lengths, zero_infinity=True)


def accuracy(name: str, model: nn.Sequential, images: Tensor, labels: list) -> float:
    with torch.no_grad():
        best = model.eval()(images.float()).argmax(1).flatten(1)
    if name == "tiles":
        return float((best[:, 0] == torch.tensor(labels)).float().mean())
    texts = ["".join(ALPHABET[i] for i in steps.unique_consecutive() if i) for steps in best]
    return float(
        np.mean([a.replace(" ", "") == b.replace(" ", "") for a, b in zip(texts, labels, strict=True)])
    )


def export(name: str, model: nn.Sequential) -> None:
    arrays = {}
    for index, start in enumerate(range(0, len(model), 3)):
        layer = model.eval()[start]
        if start + 1 < len(model) and isinstance(model[start + 1], nn.BatchNorm2d):
            layer = nn.utils.fuse_conv_bn_eval(layer, model[start + 1])
        arrays[f"kernel{index}"] = layer.weight.detach().permute(2, 3, 1, 0).numpy().astype(np.float16)
        arrays[f"bias{index}"] = layer.bias.detach().numpy()
        arrays[f"steps{index}"] = np.array([*layer.stride, *layer.padding])
    WEIGHTS.mkdir(exist_ok=True)
    np.savez_compressed(WEIGHTS / f"{name}.npz", **arrays)


def train(name: str, samples: int, epochs: int, resumed: bool) -> None:
    images, labels = generate(name, samples + HELD_OUT, seed=int(resumed))
    print(f"generated {samples} samples by {time.process_time():.0f} CPU seconds", flush=True)
    model, batch = build(name), SCHEDULES[name][2]
    if resumed:
        resume(name, model)
    peak_rate = 8e-4 if resumed else 5e-3
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, peak_rate, epochs * (samples // batch), pct_start=0.15
    )
    for epoch in range(epochs):
        model.train()
        for chosen in torch.randperm(samples)[: samples // batch * batch].view(-1, batch):
            with torch.autocast("cpu", torch.bfloat16):
                scores = model(recolour(images[chosen]))
            optimiser.zero_grad()
            loss_of(name, scores.float(), [labels[i] for i in chosen.tolist()]).backward()
            optimiser.step()
            schedule.step()
        right = accuracy(name, model, images[samples:], labels[samples:])
        print(
            f"epoch {epoch + 1}: {right:.2%} of unseen samples, {time.process_time():.0f} CPU s", flush=True
        )
    export(name, model)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("network", choices=LAYERS)
    parser.add_argument("--samples", type=int)
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--resume", action="store_true", help="go on from the weights in the package")
    arguments = parser.parse_args()
    samples, epochs, _ = SCHEDULES[arguments.network]
    torch.manual_seed(0)
    torch.set_num_threads(1)
    train(arguments.network, arguments.samples or samples, arguments.epochs or epochs, arguments.resume)


if __name__ == "__main__":
    main()
