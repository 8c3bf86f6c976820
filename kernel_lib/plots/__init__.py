"""The book's figures: one style, captions and sliders. These helpers draw; they never fit."""

from kernel_lib.plots._marks import (
    boundary,
    curve,
    field,
    points,
    prototypes,
    splits,
    support_vectors,
)
from kernel_lib.plots._panels import live, show, slider
from kernel_lib.plots._style import COLORS, GREY, INK, panel, panels

__all__ = [
    "COLORS",
    "GREY",
    "INK",
    "boundary",
    "curve",
    "field",
    "live",
    "panel",
    "panels",
    "points",
    "prototypes",
    "show",
    "slider",
    "splits",
    "support_vectors",
]
