"""`perceptron-lab predict`."""

import sys
from argparse import Namespace

from simulator.cli import console
from simulator.data.reader import read_table
from simulator.experiment import storage
from simulator.experiment.prediction import encode, forecast, predict
from simulator.spreadsheet import write_csv


def run(options: Namespace) -> int:
    moment, table = storage.load(options.file).moment, read_table(options.table)
    if options.ahead is not None:
        prediction = forecast(moment, table, options.ahead)
    else:
        prediction = (encode if options.code else predict)(moment, table)
    console.say(*prediction.notices)
    write_csv(sys.stdout, prediction.rows())
    return console.SUCCESS
