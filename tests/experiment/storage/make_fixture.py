"""Makes a file that every later version must open, and notes how its runs go on.

    python -m tests.experiment.storage.make_fixture

A released format's fixture is never made again. A new format gets one of its own.
"""

import json
from copy import copy
from pathlib import Path

from simulator.data.table import Tables
from simulator.engine.network import LinkId
from simulator.experiment import edits
from simulator.experiment.comparison import Study
from simulator.experiment.experiment import Experiment
from simulator.experiment.lessons.model import Claim, Lesson, Step, Variant
from simulator.experiment.run import Run
from simulator.experiment.snapshot import Place, Snapshot
from simulator.experiment.storage import save
from simulator.experiment.storage.container import VERSION
from tests.experiment.sameness import finished
from tests.experiment.walks import table, train

FOLDER = Path(__file__).parent
LESSON = Lesson(
    id="plants",
    title="Plants",
    topic="Tests",
    summary="A lesson that only this file holds.",
    settings={"hidden": [2], "rate": 0.1},
    variants=[Variant(id="slow", title="Slowly", pace=5, compare=Study(3, repeats=2))],
    steps=[Step(title="Look", text="At $w$.", attempt="Run it.", examples=[([0.0], [1.0])])],
    claims=[Claim(text="It learns.", measure="validation-accuracy", at_least=0.5)],
)
VARIANTS = {
    "momentum": {"momentum": 0.9},
    "adaptive": {"rule": "adaptive", "batch": 0},
    "newton": {"rule": "newton", "decay": 0.01},
    "quickprop": {"rule": "quickprop"},
    "cascade": {"grow": "cascade"},
    "pruning": {"prune": "obs"},
}


def some_of_everything() -> Snapshot:
    run = Run.start(Tables(table(), table(6, seed=1)), hidden=2, batch=4)
    run.detail = 0
    experiment = Experiment(Snapshot(run, place=Place(LESSON, "slow", 0)))
    experiment.compare(Study(50, VARIANTS))
    experiment.advance_comparison(3)
    finished(experiment.seek(9))
    experiment.change(rule="adam", rate=0.01, stop_error=0.001)
    for edit in [
        (edits.add_unit, 1),
        (edits.remove_link, LinkId(1, 6)),
        (edits.freeze, [LinkId(0, 7)]),
        (edits.take_next, experiment.snapshot.moment.data.parts[0].rows[0]),
    ]:
        train(experiment, 5)
        experiment.edit(lambda run, edit=edit: run.apply(*edit))
    return experiment.snapshot


def futures(snapshot: Snapshot) -> dict[str, list[float]]:
    """The weights of each run some updates on, and of the selected one when rewound."""
    runs = {entrant.label: copy(entrant.run) for entrant in snapshot.comparison.entrants}
    runs["selected"] = copy(snapshot.run)
    for label, run in runs.items():
        run.train(updates=40 if label in ("selected", "momentum") else 3)
    runs["rewound"] = copy(snapshot.run)
    runs["rewound"].seek(22)
    return {label: run.moment.network.weights.tolist() for label, run in runs.items()}


if __name__ == "__main__":
    snapshot, path = some_of_everything(), FOLDER / f"version-{VERSION}.plab"
    save(snapshot, path)
    path.with_suffix(".json").write_text(json.dumps(futures(snapshot)) + "\n")
