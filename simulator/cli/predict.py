"""`perceptron-lab predict`."""

import sys
from argparse import Namespace

from simulator.cli import console
from simulator.data.reader import read_table
from simulator.experiment import storage
from simulator.experiment.prediction import predict
from simulator.spreadsheet import write_csv


def run(options: Namespace) -> int:
    prediction = predict(storage.load(options.file).moment, read_table(options.table))
    console.say(*prediction.notices)
    write_csv(sys.stdout, prediction.rows())
    return console.SUCCESS
