import pickle
import subprocess
import sys

# In a process of its own, since this one has used the kernels already.
USE_EVERYTHING = """
import pickle, sys
import numpy as np
from simulator.engine import learner, measures, method, warmup
from simulator.engine.kernels import epochs, passes
from tests.engine import reference

kernels = {**vars(passes), **vars(epochs)}.items()
kernels = {name: k for name, k in kernels if getattr(k, "targetoptions", {}).get("nogil")}
progress = list(warmup.warm_up())
warmed = {name: len(kernel.signatures) for name, kernel in kernels.items()}

random = np.random.default_rng(0)
network = reference.random_network(random, ("softmax", True))
network = network.with_weights(np.frombuffer(network.weights.tobytes()))
inputs, targets = reference.random_examples(random, network, 9)
examples = reference.Examples(np.asfortranarray(inputs, np.float32), targets.astype(int))
for rule in method.RULES:
    how = method.Method(rule, rate=1, decay=0, batch=2, shuffle_key=3)
    learner.train(learner.Learner(network), how, examples, reference.nothing_like(examples), 2)
measures.backpropagate(network, examples, 0)
measures.activation_curve("tanh", np.arange(3))
used = {name: len(kernel.signatures) for name, kernel in kernels.items()}
pickle.dump((progress, warmed, used), sys.stdout.buffer)
"""


def test_nothing_is_left_to_compile_after_warming_up(pytestconfig):
    command = [sys.executable, "-c", USE_EVERYTHING]
    progress, warmed, used = pickle.loads(
        subprocess.check_output(command, cwd=pytestconfig.rootpath)
    )
    assert progress == sorted(progress)
    assert (progress[0], progress[-1]) == (0, 1)
    assert warmed == used == dict.fromkeys(warmed, 1) | {"train": 3}  # plain, hinted, sequences
