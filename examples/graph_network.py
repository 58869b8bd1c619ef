#!/usr/bin/env python3
"""Trains a two-layer graph network, and the weights of its edges, to find a graph's communities.

It runs on the CPU, or with `cuda` on a GPU.
"""

import sys

import numpy as np
import scipy.sparse as sp
import torch

import bitspmv

NODES, CLASSES, NEIGHBOURS, HIDDEN = 1000, 4, 12, 16


def communities(random: np.random.Generator) -> sp.coo_array:
    """Node i is in class i % CLASSES, and so are most of its neighbours. Each row sums to 1."""
    rows = np.repeat(np.arange(NODES), NEIGHBOURS)
    anywhere = random.integers(NODES, size=len(rows))
    inside = anywhere - anywhere % CLASSES + rows % CLASSES
    columns = np.where(random.random(len(rows)) < 0.8, inside, anywhere)
    weights = np.full(len(rows), 1 / NEIGHBOURS, "float32")
    return sp.coo_array((weights, (rows, columns)), shape=(NODES, NODES))


def main(device: str = "cpu") -> None:
    torch.manual_seed(0)
    graph = communities(np.random.default_rng(0))
    a = bitspmv.Matrix(graph, device, updatable=True)
    labels = torch.arange(NODES, device=device) % CLASSES
    # So noisy that a node's own features name its class only half of the time.
    features = torch.nn.functional.one_hot(labels) + torch.randn(NODES, CLASSES).to(device)
    known = NODES // 4

    first = torch.nn.Linear(CLASSES, HIDDEN).to(device)
    second = torch.nn.Linear(HIDDEN, CLASSES).to(device)
    edges = torch.tensor(graph.data, device=device, requires_grad=True)
    layers = [*first.parameters(), *second.parameters()]
    optimizer = torch.optim.Adam([{"params": layers}, {"params": [edges], "lr": 1e-3}], lr=0.05)

    for _ in range(40):
        hidden = torch.relu(a @ first(features))
        scores = a.with_values(edges) @ second(hidden)
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(scores[:known], labels[:known]).backward()
        optimizer.step()

    accuracy = (scores.argmax(1) == labels)[known:].float().mean().item()
    print(f"{accuracy:.1%} of the nodes that it was not trained on are classed right")
    if accuracy < 0.9:
        sys.exit("that is too few")


if __name__ == "__main__":
    main(*sys.argv[1:])
