"""The speed of each map and metric, beside whichever public implementations can be imported.

Those are opencv-contrib's saliency module, pysaliency, and checkouts of
akisatok/pySaliencyMap, shreelock/gbvs, fzliu/saliency-bms and ykotseruba/pySTAR-FC in the
subfolders of `--peers`.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import subprocess
import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from benchmarks.priority_peers import map_peers, metric_peers
from benchmarks.tables import print_table
from taskgaze.experiments.fixations import metrics
from taskgaze.experiments.fixations.sources import read_stimuli
from taskgaze.experiments.fixations.stimuli import Stimulus, split
from taskgaze.priority import load_model, read_image
from taskgaze.priority.overlay import write_png

CLASSIC = ("itti-koch", "gbvs", "aim", "bms", "sun", "statistical", "surprise", "judd", "centre")


def median_ms(
    call: Callable[..., object],
    inputs: Sequence[object],
    clock: Callable[[], float] = time.thread_time,
) -> float:
    """Time a call on each input once, after one to warm up, for at most about a second."""
    call(inputs[0])
    times_s: list[float] = []
    for each in inputs[1:]:
        started_s = clock()
        call(each)
        times_s.append(clock() - started_s)
        if sum(times_s) > 1:
            break
    return 1000 * float(np.median(times_s))


def classic_rows(frames: Sequence[np.ndarray], checkouts: Path | None) -> Iterator[Sequence[str]]:
    """Time each map at two sizes, and its peers at the smaller."""
    large = [cv2.resize(each, (1920, 1080)) for each in frames[:8]]
    peers = map_peers(checkouts)
    for name, target in [*((name, None) for name in CLASSIC), ("guided-search", "red")]:
        model = load_model(name, target)
        ours = median_ms(model, frames)
        theirs = {label: median_ms(call, frames) for label, call in peers.get(name, {}).items()}
        beside = "; ".join(
            f"{label} {ms:.0f} ms ({ms / ours:.1f}×)" for label, ms in theirs.items()
        )
        yield name, f"{ours:.2f}", f"{median_ms(model, large):.1f}", beside
    for name in ("itti-koch", "surprise"):
        yield f"{name}, video", f"{median_ms(load_model(name).next_frame, frames):.2f}", "", ""


def metric_rows(stimuli: Sequence[Stimulus]) -> Iterator[Sequence[str]]:
    """Time each metric on real maps and fixations, and compare its values with the peer's."""
    model, centre, cases = load_model("itti-koch"), load_model("centre"), []
    for each in stimuli[:12]:
        rgb = read_image(each.image)
        people = each.fixation_map(each.places, each.shape).astype(np.float32)
        elsewhere = np.concatenate([other.places for other in stimuli if other is not each])
        cases.append((model(rgb), each.places, people, elsewhere, centre(rgb)))
    ours = {
        "AUC-Judd": lambda c: metrics.Ranks.of(c[0], c[1]).auc_judd(),
        "AUC-Borji": lambda c: metrics.Ranks.of(c[0], c[1]).auc_borji(),
        "sAUC": lambda c: metrics.shuffled_auc(c[0], c[1], c[3]),
        "NSS": lambda c: metrics.nss(c[0], c[1]),
        "CC": lambda c: metrics.correlation(c[0], c[2]),
        "KL": lambda c: metrics.kl_divergence(c[0], c[2]),
        "SIM": lambda c: metrics.similarity(c[0], c[2]),
        "IG": lambda c: metrics.information_gain(c[0], c[4], c[1]),
        "EMD": lambda c: metrics.earth_movers_distance(c[0], c[2]),
    }
    peers = metric_peers()
    for name, call in ours.items():
        ms = median_ms(call, cases)
        if name not in peers:
            yield name, f"{ms:.2f}", "not installed", "", ""
            continue
        theirs = median_ms(peers[name], cases)
        gap = max(abs(call(case) - peers[name](case)) for case in cases)
        yield name, f"{ms:.2f}", f"{theirs:.2f}", f"{theirs / ms:.1f}×", f"{gap:.0e}"


def learned_rows(frames: Sequence[np.ndarray]) -> Iterator[Sequence[str]]:
    """Time each readout by the wall clock, on every core."""
    tasks = {
        "free viewing": {},
        "template": {"template": frames[0][:64, :64]},
        "words": {"target": "cup"},
    }
    for label, target in tasks.items():
        ms = median_ms(load_model("learned", **target), frames, time.perf_counter)
        yield label, f"{ms:.0f}", f"{1000 / ms:.1f}"


def command_rows(frame: np.ndarray) -> Iterator[Sequence[str]]:
    """Time whole commands, from the start of the process."""
    with TemporaryDirectory() as folder:
        write_png(Path(folder, "x.png"), frame)
        for words in (
            "map x.png --model itti-koch",
            "map x.png --model surprise",
            "scanpath x.png --model itti-koch",
            "map x.png --model learned",
            "map x.png --model learned --target cup",
            "scanpath x.png --model learned --target cup",
        ):
            command = [sys.executable, "-m", "taskgaze", *words.split()]
            started_s = time.perf_counter()
            subprocess.run(command, cwd=folder, check=True, capture_output=True)
            yield f"`{words}`", f"{time.perf_counter() - started_s:.2f}"


def main() -> None:
    """Print the tables."""
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--peers", type=Path)
    arguments = parser.parse_args()
    stimuli = split(read_stimuli(arguments.data / "osie"))[1]
    frames = [cv2.resize(read_image(each.image), (640, 480)) for each in stimuli[:40]]
    cv2.setNumThreads(1)
    headings = ("Map", "640×480 (ms)", "1920×1080 (ms)", "Peers at 640×480")
    print_table("Classic maps, one thread", headings, classic_rows(frames, arguments.peers))
    headings = ("Metric", "ms", "Peer (ms)", "Faster by", "Greatest difference")
    print_table("Metrics at 800×600, one thread", headings, metric_rows(stimuli))
    print_table("`learned` at 640×480", ("Task", "ms", "Frames a second"), learned_rows(frames))
    print_table("First result", ("Command", "Seconds"), command_rows(frames[0]))


if __name__ == "__main__":
    main()
