from dataclasses import replace

import numpy as np

from taskgaze.experiments.saliency_on_walk import AHEAD, looks_on_walk, match_rates
from taskgaze.priority import load_model
from taskgaze.scenario import load_scenario


def test_looks_are_matched_by_angle_to_the_peaks_of_the_view_ahead():
    scenario = load_scenario("walk", ["world.steps=12"])
    looks = list(looks_on_walk(scenario, load_model("itti-koch"), seed=0))
    assert len(looks) >= 6
    assert {look.winner for look in looks} <= {"pavement", "obstacles", "litter"}

    def with_peaks_off_by(tilt_deg):
        aims_rad = [AHEAD.aims_rad(look.gaze_px) + np.radians([[0, tilt_deg]]) for look in looks]
        return [
            replace(k, peaks_px=AHEAD.pixels_of_aims(a))
            for k, a in zip(looks, aims_rad, strict=True)
        ]

    matched, chance = match_rates(near := with_peaks_off_by(4.5), near)
    assert (matched, chance < 0.6) == (1, True)
    assert match_rates(far := with_peaks_off_by(5.5), far)[0] == 0
