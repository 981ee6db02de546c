"""What a lesson file holds. It is data only: nothing in it can run code or name another file."""

from __future__ import annotations

from typing import Any, Literal, TypeVar

import msgspec

from simulator.errors import InputError
from simulator.experiment.comparison import Study

SomeScene = TypeVar("SomeScene", bound="Scene")


class Scene(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A lesson sets a scene; a variant, and then a step, override parts of it."""

    settings: dict[str, Any] = {}
    examples: list[tuple[list[float], list[float]]] | None = None  # typed (inputs, targets)
    weights: list[float] | None = None  # unit by unit, the bias first
    freeze_biases: bool | None = None
    trained: int | None = None  # epochs already run when the scene opens
    compare: Study | None = None
    views: list[str] | None = None  # the ones in front
    pace: float | None = None  # updates a second; 0 is flat out
    grain: Literal["unit", "phase", "example", "update", "epoch"] | None = None
    show_values: bool | None = None  # weights written on the graph

    def under(self, other: Scene) -> Scene:
        given = {name: getattr(other, name) for name in Scene.__struct_fields__}
        merged = {name: getattr(self, name) if new is None else new for name, new in given.items()}
        return Scene(**{**merged, "settings": self.settings | other.settings})

    def sets_up_like(self, other: Scene) -> bool:
        """Whether the two differ only in how the run is shown."""
        names = ("settings", "examples", "weights", "freeze_biases", "trained", "compare")
        return all(getattr(self, name) == getattr(other, name) for name in names)


class Variant(Scene, frozen=True, kw_only=True):
    id: str
    title: str


class Step(Scene, frozen=True, kw_only=True):
    title: str
    text: str  # paragraphs, with **bold**, *italics* and $mathematics$
    attempt: str = msgspec.field(default="", name="try")
    variant: str = ""  # none keeps the variant that is open


class Claim(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    text: str
    measure: str  # a key of `measures.MEASURES`
    variant: str = ""
    settings: dict[str, Any] = {}
    options: dict[str, Any] = {}  # for the measure
    at_least: float | None = None
    at_most: float | None = None
    over: Literal["seeds", "mean"] = "seeds"


class Lesson(Scene, frozen=True, kw_only=True):
    id: str
    title: str
    topic: str
    summary: str
    order: int = 0
    sources: list[str] = []
    variants: list[Variant] = []
    steps: list[Step] = []
    claims: list[Claim] = []

    def variant(self, name: str = "") -> Variant | None:
        """By default the first."""
        found = [variant for variant in self.variants if name in ("", variant.id)]
        if name and not found:
            known = ", ".join(variant.id for variant in self.variants) or "none"
            raise InputError(f"The lesson '{self.id}' has no variant '{name}'. It has: {known}.")
        return found[0] if found else None

    def scene(self, variant: str = "", step: int | None = None) -> Scene:
        scene = Scene().under(self).under(self.variant(variant) or Scene())
        return scene if step is None else scene.under(self.steps[step])

    def first_step(self, variant: str = "") -> int | None:
        """Where to open the lesson to see a variant."""
        for wanted in (variant, ""):
            for number, step in enumerate(self.steps):
                if not variant or step.variant == wanted:
                    return number
        return None
