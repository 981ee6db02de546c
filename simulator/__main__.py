"""`python -m simulator` is `perceptron-lab`."""

import sys

from simulator.cli import main

if __name__ == "__main__":
    sys.exit(main())
