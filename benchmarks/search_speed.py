"""The default searcher, the retina and the scanpath scores, beside public implementations.

Those are transformers, scikit-learn and, where they can be imported, multimatch-gaze and the
`retina_transform.py` of ouyangzhibo/Image_Foveation_Python. `--peers` adds a folder to look in.
"""

import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from importlib import import_module
from importlib.util import find_spec
from io import StringIO

import numpy as np
import torch
from sklearn.cluster import MeanShift
from transformers import AutoTokenizer, OwlViTForObjectDetection

from benchmarks.tables import print_table
from taskgaze.experiments.scanpaths.metrics import Clusters
from taskgaze.experiments.scanpaths.multimatch import multimatch
from taskgaze.priority.learned.pretrained import DEFAULT_DETECTOR, model_folder
from taskgaze.search import Scene, Trail, load_searcher
from taskgaze.search.retina import retina_transform
from tests.priority.displays import clutter

Call = Callable[[], object]


def median_ms(call: Call) -> float:
    """Time at least three calls by the wall's clock, after one to warm up."""
    times_s: list[float] = []
    with redirect_stdout(StringIO()):
        call()
        while len(times_s) < 3 or sum(times_s) < 0.5:
            started_s = time.perf_counter()
            call()
            times_s.append(time.perf_counter() - started_s)
    return 1000 * float(np.median(times_s))


def stock_detector() -> Call:
    """Return OWL-ViT as transformers runs it, on pixels that are already prepared."""
    folder = model_folder(DEFAULT_DETECTOR)
    network = OwlViTForObjectDetection.from_pretrained(folder).eval()
    words = AutoTokenizer.from_pretrained(folder)(["a photo of a bottle"], return_tensors="pt")
    pixels = torch.rand(1, 3, 768, 768)
    return torch.inference_mode()(lambda: network(**words, pixel_values=pixels))


def searches() -> Iterator[tuple[str, Call, str, Call | None]]:
    """Yield each job's name, our call, the peer's name and its call."""
    rgb = clutter(0, (525, 840))

    def search(name: str, **sought: object) -> Call:
        loaded = load_searcher(name, **sought)
        return lambda: list(loaded(rgb, 7))

    yield "likeliest, words", search("likeliest", target="bottle"), "transformers", stock_detector()
    yield "irl, words", search("irl", target="bottle"), "", None
    for name in "likeliest", "tam", "masc", "iconic", "selective-tuning", "ivsn", "ccf", "deep-bcn":
        yield f"{name}, template", search(name, template=rgb[100:172, 600:672]), "", None


def parts() -> Iterator[tuple[str, Call, str, Call | None]]:
    """Likewise for the retina and the scores."""
    rgb, gaze_px, rng = clutter(0, (320, 512)), np.array([256.0, 160.0]), np.random.default_rng(0)
    theirs = None
    if find_spec("retina_transform"):
        retina = import_module("retina_transform")
        retina.xrange = range  # it is written for Python 2

        def theirs() -> object:
            return retina.foveat_img(rgb, [(256, 160)])

    def foveate() -> object:
        return retina_transform(Trail(Scene(rgb, 10.0, gaze_px), gaze_px[None]))

    yield "retina transform of a new image", foveate, "Image_Foveation_Python", theirs

    paths = rng.uniform(0.1, (800, 600, 0.5), (2, 7, 3))
    records = [np.rec.fromarrays(each.T, names="start_x,start_y,duration") for each in paths]
    peer = import_module("multimatch_gaze") if find_spec("multimatch_gaze") else None
    compare = peer and (lambda: peer.docomparison(*records, [800, 600]))
    yield "MultiMatch", lambda: multimatch(*paths, 1000.0), "multimatch-gaze", compare

    points = rng.uniform(0, 600, (50, 2))
    clusters = lambda: Clusters(points, 60.0), lambda: MeanShift(bandwidth=60).fit(points)
    yield "clusters of 50 fixations", clusters[0], "scikit-learn", clusters[1]


def main() -> None:
    """Print the table."""
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--peers", action="append", default=[])
    sys.path += parser.parse_args().peers

    def row(job: str, ours: Call, peer: str, theirs: Call | None) -> list[str]:
        ours_ms, theirs_ms = median_ms(ours), theirs and median_ms(theirs)
        versus = [peer, f"{theirs_ms:.4g}", f"{theirs_ms / ours_ms:.1f}"] if theirs else ["–"] * 3
        return [job, f"{ours_ms:.3g}", *versus]

    rows = (row(*each) for jobs in (searches(), parts()) for each in jobs)
    print_table("Search", ["Job", "ms", "Peer", "Its ms", "Times as fast"], rows)


if __name__ == "__main__":
    main()
