"""How often saliency's peaks match the walking avatar's looks (Ballard and Hayhoe's figure 4)."""

from argparse import ArgumentParser
from pathlib import Path

import cv2
import numpy as np

from benchmarks.tables import print_table
from taskgaze.experiments.intervals import mean_of
from taskgaze.experiments.saliency_on_walk import Look, looks_on_walk, match_rates
from taskgaze.priority import load_model
from taskgaze.priority.overlay import overlay, write_png
from taskgaze.scenario import load_scenario


def panel(look: Look) -> np.ndarray:
    """Draw the peaks as rings and the gaze as a cross, green for a match."""
    picture = overlay(look.rgb, look.priority)
    for peak in look.peaks_px.round().astype(int).tolist():
        cv2.circle(picture, peak, 14, (255, 255, 255), 1, cv2.LINE_AA)
    colour = (60, 255, 60) if look.matches(look.peaks_px) else (60, 220, 255)
    cv2.drawMarker(picture, look.gaze_px.round().astype(int).tolist(), colour, thickness=2)
    cv2.putText(
        picture, look.winner, (6, 18), cv2.FONT_HERSHEY_SIMPLEX, 0.5, colour, 1, cv2.LINE_AA
    )
    return np.pad(picture, ((0, 2), (0, 2), (0, 0)), constant_values=255)


def main() -> None:
    """Print the table, and perhaps draw 18 evenly spaced looks, as many as the paper has."""
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--walks", type=int, default=4)
    parser.add_argument("--picture", type=Path, help="Also write a PNG file.")
    arguments = parser.parse_args()
    scenario, priority = load_scenario("walk"), load_model("itti-koch")
    walks = [list(looks_on_walk(scenario, priority, seed)) for seed in range(arguments.walks)]
    looks = [look for walk in walks for look in walk]
    rows = []
    for winner in [*sorted({look.winner for look in looks}), "all"]:
        own = [[look for look in walk if winner in (look.winner, "all")] for walk in walks]
        matched, chance = 100 * np.array([match_rates(each, looks) for each in own if each]).T
        rows.append(
            (winner, sum(map(len, own)), f"{mean_of(matched):.0f}", f"{mean_of(chance):.0f}")
        )
    headings = ("Looks for", "Number", "Matched (%)", "By another frame's peaks (%)")
    print_table("Saliency on the walk", headings, rows)
    if arguments.picture:
        panels = [panel(looks[i]) for i in np.linspace(0, len(looks) - 1, 18).astype(int)]
        write_png(arguments.picture, np.vstack([np.hstack(panels[i : i + 6]) for i in (0, 6, 12)]))


if __name__ == "__main__":
    main()
