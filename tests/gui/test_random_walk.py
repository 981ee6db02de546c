"""The full walk: WALK_ACTIONS=5000 WALK_SEED=1 python -m pytest -s tests/gui/test_random_walk.py

The seed fixes the choices. What there is to choose from also depends on how far training has got.
"""

import faulthandler
import gc
import os
import sys
import threading
import time
from collections import Counter
from random import Random

from simulator.experiment.lessons.handout import first_place
from simulator.experiment.lessons.library import all_lessons
from simulator.gui.messages import unexpected
from tests.gui.conftest import PATIENCE
from tests.gui.wandering import Wanderer

ACTIONS, SEED = int(os.getenv("WALK_ACTIONS", "60")), int(os.getenv("WALK_SEED", "0"))
LEAST_IN_A_LESSON = 20
SHARED_POOL = "comparison"  # one for the whole program


def test_anything_done_during_training_leaves_no_fault_hang_or_thread(
    lab_window, tmp_path, monkeypatch
):
    threads, random = set(threading.enumerate()), Random(SEED)
    lessons = random.sample(all_lessons(), len(all_lessons()))[: ACTIONS // LEAST_IN_A_LESSON]
    user, faults, during_training = lab_window(), [], 0
    wanderer = Wanderer(user, random, tmp_path)

    def note(message):
        if "Something unexpected" in message.text and not message.is_repeat:
            faults.append(message.text)
            print(message.text, *wanderer.trail[-12:], sep="\n    ")

    user.lab.said.connect(note)
    monkeypatch.setattr(sys, "excepthook", lambda _, error, __: note(unexpected(error)))
    try:
        for number, lesson in enumerate(lessons):
            print(f"{lesson.id}, from action {number * ACTIONS // len(lessons)}")
            place = first_place(lesson).at(random.randrange(len(lesson.steps)))
            user.lab.go_to(place, then=user.window.files.start_afresh)
            user.settle()
            for _ in range(number, ACTIONS, len(lessons)):
                faulthandler.dump_traceback_later(PATIENCE, exit=True, file=sys.__stderr__)
                wanderer.keep_training()
                during_training += user.lab.is_playing
                wanderer.act()
            wanderer.come_to_rest()
            gc.collect(0)
        user.window.leave()
    finally:
        faulthandler.cancel_dump_traceback_later()
    print(f"{ACTIONS} actions in {len(lessons)} lessons, {during_training} during training")
    print(Counter(line.split()[0] for line in wanderer.trail))
    assert faults == [] and during_training > ACTIONS / 4

    deadline = time.monotonic() + PATIENCE
    for thread in set(threading.enumerate()) - threads:
        if not thread.name.startswith(SHARED_POOL) and not thread.daemon:
            thread.join(deadline - time.monotonic())
            assert not thread.is_alive(), thread.name
