"""Each kind of example has its own sweep. The choice is made when a kernel is compiled."""

from typing import Any

from numba.extending import overload

from simulator.engine.kernels import hints, passes, sequences
from simulator.engine.kernels.layout import Examples, Hinted, Sequences

_SWEEPS: dict[type, Any] = {Examples: passes.sweep, Sequences: sequences.sweep, Hinted: hints.sweep}


def sweep(*arguments: Any) -> tuple[float, float]:
    """See `passes.sweep`, whose fourth argument is the examples."""
    return _SWEEPS[type(arguments[3])](*arguments)


@overload(sweep, inline="always")
def _compiled_sweep(plan, weights, signals, examples, rows, tasks, offset, total, scale):  # type: ignore[no-untyped-def]
    chosen = _SWEEPS[examples.instance_class]
    return lambda plan, weights, signals, examples, rows, tasks, offset, total, scale: chosen(
        plan, weights, signals, examples, rows, tasks, offset, total, scale
    )


def add_example_gradient(*arguments: Any) -> None:
    """See `passes.add_example_gradient`. Only plain examples have a quicker way than a sweep."""
    if type(arguments[3]) is Examples:
        passes.add_example_gradient(*arguments)
    else:
        sweep(*arguments[:5], passes.GRADIENT, *arguments[5:])


@overload(add_example_gradient, inline="always")
def _compiled_gradient(plan, weights, signals, examples, rows, offset, total, scale):  # type: ignore[no-untyped-def]
    if examples.instance_class is Examples:
        return lambda plan, weights, signals, examples, rows, offset, total, scale: (
            passes.add_example_gradient_inline(
                plan, weights, signals, examples, rows, offset, total, scale
            )
        )
    return lambda plan, weights, signals, examples, rows, offset, total, scale: sweep(
        plan, weights, signals, examples, rows, passes.GRADIENT, offset, total, scale
    )
