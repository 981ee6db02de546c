"""What a lesson file holds. It is data only: nothing in it can run code or name another file."""

from __future__ import annotations

from typing import Any, Literal, TypeVar

import msgspec

from simulator.engine.network import LinkId
from simulator.errors import InputError
from simulator.experiment.comparison import Study
from simulator.experiment.lessons import limits

SomeScene = TypeVar("SomeScene", bound="Scene")


class Scene(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A lesson sets a scene; a variant, and then a step, override parts of it."""

    settings: dict[str, Any] = {}
    examples: list[tuple[list[float], list[float]]] | None = None  # typed (inputs, targets)
    weights: list[float] | None = None  # unit by unit, the bias first
    freeze_biases: bool | None = None
    captured: bytes | None = None  # the work itself, in place of all the above; see `captures`
    trained: int | None = None  # epochs already run when the scene opens
    worked: int | None = None  # steps by unit already taken through the next update
    compare: Study | None = None
    running: bool | None = None  # it starts by itself, and runs until its settings pause it
    views: list[str] | None = None  # the ones in front
    pace: float | None = None  # updates a second; 0 is flat out
    grain: Literal["unit", "phase", "example", "update", "epoch"] | None = None
    show_values: bool | None = None  # weights written on the graph
    selected: list[int] | None = None  # a unit's id, or the ids of a link's ends
    decimals: int | None = None
    notation: Literal["alpaydin", "bishop"] | None = None
    asking: bool | None = None  # results are hidden until they are revealed
    choices: dict[str, dict[str, bool | str]] | None = None  # by view, then by its control's name
    controls: list[str] | None = None  # the only settings that students see

    def __post_init__(self) -> None:
        limits.at_most(limits.LIST, "entries", views=self.views, choices=self.choices)
        limits.at_most(10 * limits.LIST, "entries", controls=self.controls)
        limits.at_most(len(LinkId._fields), "numbers", selected=self.selected)
        limits.within(0, limits.EPOCHS, trained=self.trained)
        limits.within(0, 10**9, worked=self.worked)
        limits.within(0.01, 10**9, pace=self.pace or None)
        limits.within(1, 12, decimals=self.decimals)
        typed = (n for example in self.examples or () for part in example for n in part)
        for number in (*typed, *(self.weights or ())):
            limits.within(-1e100, 1e100, **{"weights and examples": number})

    def under(self, other: Scene) -> Scene:
        given = {name: getattr(other, name) for name in Scene.__struct_fields__}
        merged = {name: getattr(self, name) if new is None else new for name, new in given.items()}
        return Scene(**{**merged, "settings": self.settings | other.settings})

    def leads_to(self, later: Scene) -> bool:
        """Whether the two differ only in how the run is shown, or in how much further it is."""
        if self.captured or later.captured:
            return self.captured == later.captured
        names = ("settings", "examples", "weights", "freeze_biases", "compare")
        further = (later.trained or 0) - (self.trained or 0)
        same = all(getattr(self, name) == getattr(later, name) for name in names)
        return same and (further == 0 or (further > 0 and later.compare is None))


class Variant(Scene, frozen=True, kw_only=True):
    id: str
    title: str

    def __post_init__(self) -> None:
        super().__post_init__()
        limits.at_most(limits.LINE, "characters", id=self.id, title=self.title)


class Step(Scene, frozen=True, kw_only=True):
    title: str
    text: str  # paragraphs, with **bold**, *italics* and $mathematics$
    attempt: str = msgspec.field(default="", name="try")
    variant: str = ""  # none keeps the variant that is open

    def __post_init__(self) -> None:
        super().__post_init__()
        limits.at_most(limits.LINE, "characters", title=self.title, variant=self.variant)
        limits.at_most(limits.TEXT, "characters", text=self.text)
        limits.at_most(limits.PARAGRAPH, "characters", **{"try": self.attempt})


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

    def __post_init__(self) -> None:
        super().__post_init__()
        limits.at_most(limits.LINE, "characters", id=self.id, title=self.title, topic=self.topic)
        limits.at_most(limits.PARAGRAPH, "characters", summary=self.summary)
        limits.at_most(limits.STEPS, "entries", steps=self.steps)
        limits.at_most(limits.LIST, "entries", variants=self.variants, sources=self.sources)
        if sum(len(step.captured or b"") for step in self.steps) > limits.CAPTURES:
            raise InputError(f"The captured steps may take {limits.CAPTURES >> 20} MB at most")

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
