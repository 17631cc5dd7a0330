"""Filtering the sandwich's net beside pyAgrum, and a million rows on end."""

import resource
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from benchmarks.tables import print_table
from taskgaze.experiments.sandwich_runs import labelled_run
from taskgaze.records import TaskEvidence
from taskgaze.scenario import load_scenario
from taskgaze.tasks.durations import Durations
from taskgaze.tasks.model import TaskModel
from taskgaze.tasks.net import Net, hints
from tests.tasks.reference import Reference, observed

ROWS = 100


def beside_pyagrum(net: Net, run: list[TaskEvidence]) -> Iterator[list[str]]:
    """Time the shipped net, and the paper's smaller one, in which a step has a single phase."""
    plain = Durations(net.durations.means_s, np.ones_like(net.durations.phases))
    smaller = replace(net, durations=plain, tables=hints(net.task, plain.phases))
    for title, each in (("As shipped", net), ("One phase", smaller)):
        reference, model, ours_s = Reference(each, 2), TaskModel(each), []
        started_s = time.process_time()
        theirs = list(reference.filter(observed(each, run)))
        theirs_s = time.process_time() - started_s
        for _ in range(21):
            model.reset()
            started_s = time.process_time()
            ours = list(map(model.update, run))
            ours_s.append(time.process_time() - started_s)
        median_s, error = np.median(ours_s), np.abs(np.subtract(ours, theirs)).max()
        times_us = (f"{1e6 * seconds / len(run):,.1f}" for seconds in (median_s, theirs_s))
        yield [title, *times_us, f"{theirs_s / median_s:,.0f}×", f"{error:.0e}"]


def a_million_rows(net: Net, run: list[TaskEvidence]) -> Iterator[list[str]]:
    """Play the same sandwich over and over."""
    model = TaskModel(net)
    for row in range(1, 1_000_001):
        chances = model.update(replace(run[row % len(run)], stamp_s=row * net.tick_s))
        if row in (1000, 1_000_000):
            peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            yield [f"{row:,}", f"{chances.sum():.12f}", f"{chances.min():.0e}", f"{peak_mb:.1f}"]


if __name__ == "__main__":
    scenario = load_scenario("sandwich")
    net = scenario.task_model.build().net
    run = [moment.evidence for moment in labelled_run(scenario, 0)[1]]
    rows = a_million_rows(net, run)
    print_table("On end", ["Rows", "Sum of chances", "Least", "Peak memory (MB)"], rows)
    headings = ["Net", "taskgaze (µs)", "pyAgrum (µs)", "Ratio", "Largest difference"]
    print_table("Processor time of one row", headings, beside_pyagrum(net, run[:ROWS]))
