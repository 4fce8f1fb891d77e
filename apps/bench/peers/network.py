"""Times the paper's network in JAX or PyTorch: a training step in each phase, and the encoder alone.

    network.py SRVF.npy jax|torch|torch-compile

The work is that of `shrom-bench train-step` and `shrom-bench encoder`, except that drawing the rows' indices is not
timed here. Prints one JSON object with the same keys.
"""

import json
import statistics
import sys
import timeit
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

Array = Any  # Of either library.
Function = Callable[..., Array]
BATCH = 256
HIDDEN = [160, 40, 10, 2]


def loss_of(lib: Array, encode: Function, decode: Function, rows: Array, negatives: Array) -> Array:
    """Equation 5. With twice BATCH rows, they are the heads and then the tails of edges."""
    codes = encode(rows)
    heads = codes[:BATCH]
    raw = decode(heads)
    loss = lib.square(raw / lib.sqrt(lib.square(raw).sum(-1))[:, None] - rows[:BATCH]).mean()

    def odds(others: Array) -> Array:
        return 1.8956 * (lib.square(heads - others).sum(-1) + 1e-8) ** 0.8006

    if rows.shape[0] > BATCH:
        loss += 0.01 * (lib.log1p(odds(codes[BATCH:])).mean() + lib.log1p(1 / (odds(codes[negatives]) + 1e-4)).mean())
    return loss


def with_jax(srvfs: Array) -> tuple[Function, Function, Array]:
    import jax
    import optax

    widths = [srvfs.shape[1], *HIDDEN]
    table = jax.numpy.asarray(srvfs)

    def layers(sizes: list[int]) -> Array:
        start = jax.nn.initializers.lecun_normal()
        return [(start(jax.random.key(size[0]), size), jax.numpy.zeros(size[1])) for size in pairwise(sizes)]

    def forward(network: Array, x: Array, key: Array = None) -> Array:
        for depth, (matrix, bias) in enumerate(network):
            x = x @ matrix + bias
            if depth + 1 < len(network):
                x = jax.nn.relu(x)
                if key is not None:
                    x *= jax.random.bernoulli(jax.random.fold_in(key, x.size + depth), 0.9, x.shape) / 0.9
        return x

    optimiser = optax.adam(1e-4)
    weights = (layers(widths), layers(widths[::-1]))
    state = [weights, optimiser.init(weights), jax.random.key(0, impl="rbg")]

    @jax.jit
    def advance(weights: Array, moments: Array, key: Array, table: Array, picks: Array, negatives: Array) -> Array:
        def loss(w: Array) -> Array:
            encode, decode = (lambda x: forward(w[0], x, key)), (lambda z: forward(w[1], z, key))
            return loss_of(jax.numpy, encode, decode, table[picks], negatives)

        change, moments = optimiser.update(jax.grad(loss)(weights), moments)
        return optax.apply_updates(weights, change), moments, jax.random.fold_in(key, 0)

    def train(batches: list[tuple[Array, Array]]) -> None:
        for picks, negatives in batches:
            state[:] = advance(*state, table, picks, negatives)
        jax.block_until_ready(state)

    encoder = jax.jit(lambda x: forward(weights[0], x))
    return train, lambda x: encoder(x).block_until_ready(), table


def with_torch(srvfs: Array, compiled: bool) -> tuple[Function, Function, Array]:
    import torch
    from torch import nn

    torch.set_flush_denormal(True)
    widths = [srvfs.shape[1], *HIDDEN]
    table = torch.from_numpy(srvfs)
    encoder, decoder = (
        nn.Sequential(*[part for size in pairwise(sizes) for part in (nn.Linear(*size), nn.ReLU(), nn.Dropout(0.1))])[
            :-2
        ]
        for sizes in (widths, widths[::-1])
    )
    optimiser = torch.optim.Adam(nn.ModuleList([encoder, decoder]).parameters(), lr=1e-4, fused=True)

    def eager(rows: Array, negatives: Array) -> Array:
        return loss_of(torch, encoder, decoder, rows, negatives)

    loss = torch.compile(eager, dynamic=False) if compiled else eager

    def train(batches: list[tuple[Array, Array]]) -> None:
        for picks, negatives in batches:
            optimiser.zero_grad()
            loss(table.index_select(0, torch.from_numpy(picks)), torch.from_numpy(negatives)).backward()
            optimiser.step()

    inference = nn.Sequential(*[part for part in encoder.children() if not isinstance(part, nn.Dropout)])
    return train, torch.inference_mode()(inference), table


def seconds(work: Function, argument: object, calls: int = 1) -> float:
    """The median of five rounds, after one that compiles and warms up."""
    return statistics.median(timeit.repeat(lambda: work(argument), number=calls, repeat=6)[1:]) / calls


def main() -> None:
    srvfs, library = np.load(sys.argv[1]), sys.argv[2]
    train, encode, table = with_jax(srvfs) if library == "jax" else with_torch(srvfs, library == "torch-compile")
    draw = np.random.default_rng(0).integers
    figures = {}
    for key, ends in (("warmup_ms", 1), ("graph_ms", 2)):
        batches = [(draw(len(srvfs), size=ends * BATCH), draw(2 * BATCH, size=(5, BATCH))) for _ in range(200)]
        figures[key] = 1e3 * seconds(train, batches) / len(batches)
    if library != "torch-compile":
        figures["one_us"] = 1e6 * seconds(encode, table[:1], 2000)
        figures["all_seconds"] = seconds(encode, table)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
