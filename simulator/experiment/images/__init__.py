"""Experiments on images: their data, their layers and hints."""
