import json

import numpy as np
import PIL.Image
import pytest
from scipy.io import savemat

from taskgaze import InputError
from taskgaze.experiments.fixations.sources import read_stimuli
from taskgaze.experiments.fixations.stimuli import FOLDS, split
from taskgaze.experiments.fixations.tracker_csv import Layout
from tests.experiments.fixations.studies import write_study


def eyelink(rows):
    yield "RECORDING_SESSION_LABEL\tCURRENT_FIX_X\tCURRENT_FIX_Y\tCURRENT_FIX_DURATION\timage"
    yield "p0\t.\t.\t.\tscene0.png"
    yield from (f"{who}\t{x}\t{y}\t250\tC:\\study\\{image}" for image, who, x, y in rows)


def tobii(rows):
    positions = "Fixation point X [DACS px]\tFixation point Y [DACS px]"
    yield f"Participant name\tPresented Media name\t{positions}"
    for image, who, x, y in rows:
        yield from [f"{who}\t{image}\t{2 * x + 40.5}\t{2 * y + 0.5}"] * 3
        yield f"{who}\t{image}\t\t"


def spreadsheet(rows):
    yield from ["\ufeffStudy 4", "", "Subject;Stimulus;GazeX;Y"]
    yield from (f"{who};{image[:-4]};" + f"{x};{y}".replace(".", ",") for image, who, x, y in rows)


@pytest.mark.parametrize(
    ("export", "layout"),
    [
        (eyelink, Layout()),
        (tobii, Layout(screen=(240, 400), fills_screen=True)),
        (spreadsheet, Layout(columns={"x": "GazeX"})),
    ],
)
def test_an_export_reads_as_the_plain_file_does(tmp_path, export, layout):
    rows = write_study(tmp_path)
    (tmp_path / "export.txt").write_text("\r\n".join(export(rows)), encoding="utf-8")
    stimuli = read_stimuli(tmp_path / "export.txt", layout)
    read = [(s.image.name, t.observer, *p) for s in stimuli for t in s.trials for p in t.points_px]
    assert read == [pytest.approx(row) for row in rows]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("image,x\nscene0.png,4", "line 1: no column is called y"),
        ("image,x,y\nscene0.png,4,5\nscene0.png,four,5", "line 3: x is 'four'"),
        ("image,x,y\nscene0.png,4,5\nlost.png,4,5", "line 3: .* has no image 'lost.png'"),
        ("image,x,y\nscene0.png,0.4,0.5", "run from 0 to 1"),
        ("image,x,y\nscene0.png,960,540", "100% of the fixations are off .* --screen"),
        ("image,x,y\nscene0.png,,", "has no fixations"),
    ],
)
def test_a_bad_table_is_explained(tmp_path, text, message):
    write_study(tmp_path, images=1)
    (file := tmp_path / "bad.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_stimuli(file)


def test_every_image_is_held_out_in_exactly_one_fold(tmp_path):
    write_study(tmp_path, images=7)
    stimuli = read_stimuli(tmp_path / "fixations.csv")
    folds = [[[s.image for s in part] for part in split(stimuli, fold)] for fold in range(FOLDS)]
    assert sorted(image for _, held_out in folds for image in held_out) == [
        s.image for s in stimuli
    ]
    assert not any(set(fit) & set(held_out) for fit, held_out in folds)


def blank(file, size):
    file.parent.mkdir(parents=True, exist_ok=True)
    PIL.Image.new("RGB", size).save(file)


def test_osie_counts_from_one_and_starts_with_a_fixation_that_nobody_chose(tmp_path):
    blank(tmp_path / "data/stimuli/1.jpg", (800, 600))
    person = {
        "fix_x": [400, 1, 900],
        "fix_y": [300, 600, 5],
        "fix_duration": np.uint16([9, 250, 9]),
    }
    entries = [{"img": name, "subjects": [person, person]} for name in ("1.jpg", "absent.jpg")]
    (tmp_path / "data/eye").mkdir()
    savemat(tmp_path / "data/eye/fixations.mat", {"fixations": entries})
    (stimulus,) = read_stimuli(tmp_path)
    assert stimulus.places * (800, 600) == pytest.approx(np.array([[0.5, 599.5]] * 2))
    assert stimulus.trials[0].durations_s[1] == 0.25


def test_interiors_gives_the_template_and_its_box_and_survives_an_empty_trial(tmp_path):
    blank(tmp_path / "images/room.jpg", (1024, 768))
    shared = {"image_name": "room.jpg", "target_name": "t.jpg", "target_found": 1}
    shared["nsaccades_allowed"] = 8
    shared["target_rect"] = np.uint16([229, 560, 301, 632])
    rows = [
        {**shared, "subj": "A", "x": [5, 265], "y": [5, 596], "dur": [90, 200]},
        {**shared, "subj": "B", "x": [], "y": [], "dur": []},
    ]
    savemat(tmp_path / "info_all_subj.mat", {"info_per_subj_final": rows})
    (stimulus,) = read_stimuli(tmp_path)
    assert (stimulus.template.name, stimulus.target_box_px) == ("t.jpg", (228, 559, 72, 72))
    assert len(stimulus.places_by_observer) == 1


def test_coco_search18_is_scaled_to_its_images_and_picked_by_category(tmp_path):
    blank(tmp_path / "images/cup/1.jpg", (840, 525))
    trial = {
        "name": "1.jpg",
        "subject": 1,
        "bbox": [8, 6, 4, 2],
        "X": [840, 420],
        "Y": [525, 105],
        "T": [1, 2],
    }
    trials = [{**trial, "task": task} for task in ("cup", "fork")]
    (file := tmp_path / "coco_search18_fixations_TP.json").write_text(json.dumps(trials))
    (stimulus,) = read_stimuli(tmp_path, target="fork")
    assert (stimulus.places.tolist(), stimulus.target_box_px) == ([[0.25, 0.1]], (4, 3, 2, 1))
    with pytest.raises(InputError, match="Did you mean 'cup'"):
        read_stimuli(tmp_path, target="cups")
    file.write_text("[{}]")
    with pytest.raises(InputError, match="not as its authors publish it"):
        read_stimuli(tmp_path)
