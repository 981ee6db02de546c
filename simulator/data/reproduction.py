"""Data for auto-associators, whose targets are their inputs."""

from dataclasses import replace

from simulator.data.dataset import Dataset


def reproducing(data: Dataset) -> Dataset:
    return replace(data, targets=data.points, outputs=data.axes, classes=())


def reproduces(data: Dataset) -> bool:
    return not data.classes and data.outputs == data.axes
