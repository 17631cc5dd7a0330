"""Other people's maps and metrics, called as their authors intend. Missing ones are left out."""

import io
import os
import sys
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import ot

from taskgaze.priority.grids import resize

Call = Callable[[Any], Any]


def map_peers(checkouts: Path | None) -> dict[str, dict[str, Call]]:
    """Return the peers of each of our maps, by their names."""
    peers: dict[str, dict[str, Call]] = {name: {} for name in ("itti-koch", "gbvs", "bms", "aim")}
    with suppress(AttributeError):
        fine_grained = cv2.saliency.StaticSaliencyFineGrained_create()
        peers["itti-koch"]["OpenCV fine-grained"] = fine_grained.computeSaliency
    cv2.waitKey = lambda _: -1  # pySaliencyMap would sleep for 10 ms a frame
    np.float = float  # noqa: NPY001 (saliency-bms is older than numpy 1.24)

    def find(pattern: str, module: str) -> tuple[Any, Path] | None:
        if not (file := checkouts and next(checkouts.glob(pattern), None)):
            return None
        root = file.parents[module.count(".")].resolve()
        sys.path.append(str(root))
        return import_module(module), root

    if itti := find("*/pySaliencyMap.py", "pySaliencyMap"):
        peers["itti-koch"]["pySaliencyMap"] = lambda x: itti[0].pySaliencyMap(640, 480).SMGetSM(x)
    if bms := find("*/saliency.py", "saliency"):
        small = (320, 240)  # as its command does
        peers["bms"]["saliency-bms"] = lambda x: bms[0].compute_saliency(cv2.resize(x, small))
    if gbvs := find("*/saliency_models/gbvs.py", "saliency_models.gbvs"):
        peers["gbvs"]["shreelock/gbvs"] = _in_folder(gbvs[1], gbvs[0].compute_saliency)
    if aim := find("*/src/AIM.py", "AIM"):
        model = _in_folder(aim[1].parent, aim[0].AIM)("data/21infomax900.mat")
        steps = _in_folder(aim[1], lambda x: (model.loadImage(x), model.computeSaliency()))
        peers["aim"]["pySTAR-FC's AIM"] = steps
    return peers


def metric_peers() -> dict[str, Call]:
    """Return functions of (map, places, people's map, places elsewhere, baseline map)."""
    peers: dict[str, Call] = {}
    with suppress(ImportError):
        np.trapz = getattr(np, "trapezoid", None) or np.trapz  # noqa: NPY201 (pysaliency needs it)
        from pysaliency import metrics
        from pysaliency.roc import general_roc
        from pysaliency.saliency_map_models import _get_unfixated_values

        def at(case: Any, places: np.ndarray) -> tuple[np.ndarray, ...]:
            return tuple((places * case[0].shape[::-1]).astype(int).T[::-1])

        def area(case: Any, negatives: np.ndarray, judd: int = 0) -> float:
            return general_roc(
                case[0][at(case, case[1])].astype(float), negatives.astype(float), judd
            )[0]

        def gain(case: Any) -> float:
            # Its models hold log densities, and subtract them at the fixations.
            logs = (np.log(metrics.convert_saliency_map_to_density(case[i])) for i in (0, 4))
            return np.subtract(*(each[at(case, case[1])] for each in logs)).mean() / np.log(2)

        peers |= {
            "AUC-Judd": lambda c: area(c, _get_unfixated_values(c[0], *at(c, c[1])), judd=1),
            "AUC-Borji": lambda c: area(c, c[0].ravel()),
            "sAUC": lambda c: area(c, c[0][at(c, c[3])]),
            "NSS": lambda c: metrics.NSS(c[0], *at(c, c[1])[::-1]).mean(),
            "CC": lambda c: metrics.CC(c[0], c[2]),
            "KL": lambda c: metrics.MIT_KLDiv(c[0], c[2]),
            "SIM": lambda c: metrics.SIM(c[0], c[2]),
            "IG": gain,
        }
    cells = np.indices((19, 25)).reshape(2, -1).T * (600 / 19, 800 / 25)
    distances = ot.dist(cells, cells, "euclidean")

    def moved(case: Any) -> float:
        small = [resize(case[i], (19, 25)) for i in (0, 2)]
        return ot.emd2(*(m.ravel() / m.sum(dtype=float) for m in small), distances)

    return peers | {"EMD": moved}  # pysaliency has none, so this is POT on the whole problem


def _in_folder(folder: Path, call: Call) -> Call:
    """Run where it expects its data files, and without its chatter."""

    def run(argument: Any) -> Any:
        before = Path.cwd()
        os.chdir(folder)
        try:
            with redirect_stdout(io.StringIO()):
                return call(argument)
        finally:
            os.chdir(before)

    return run
