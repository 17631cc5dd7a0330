import numpy as np
import PIL.Image
import pytest

from tests.search.displays import arc_of_toys, toy_template


@pytest.fixture
def study(tmp_path):
    """Three people who find a toy in two saccades, on each of three tables."""
    rng = np.random.default_rng(0)
    rows = ["image,template,observer,x,y,target_left,target_top,target_width,target_height"]
    PIL.Image.fromarray(toy_template(0)).save(tmp_path / "toy.png")
    for seed, name in enumerate(["<i>a.png", "b.png", "c.png"]):
        image, places, start = arc_of_toys(seed)
        PIL.Image.fromarray(image).save(tmp_path / name)
        box = f"{places[0][0] - 22:.0f},{places[0][1] - 22:.0f},44,44"
        for observer in range(3):
            path = np.array([start, (start + places[0]) / 2, places[0]]) + rng.normal(0, 3, (3, 2))
            rows += [f"{name},toy.png,{observer},{x:.0f},{y:.0f},{box}" for x, y in path]
    (tmp_path / "paths.csv").write_text("\n".join(rows))
    return rows


def test_a_search_model_gives_its_answer_its_region_and_a_picture(cli, study, tmp_path):
    options = "--model", "selective-tuning", "--target", "red", "--start", 256, 340, "--out", "o"
    result = cli.json("scanpath", "b.png", *options, "--fixations", 3)
    start, first, _ = result["fixations"]
    assert start["x_px"] == 256
    assert (first["x_px"], first["y_px"]) == pytest.approx(arc_of_toys(1)[1][0], abs=12)
    assert (result["answer"], result["answered_at"], len(first["region_px"])) == ("found", 1, 4)
    assert PIL.Image.open(tmp_path / "o/b-scanpath.png").size == (512, 384)


def test_an_empty_target_and_a_large_template_are_explained(cli, study):
    assert "The target is empty" in cli.error("scanpath", "b.png", "--target", "")
    message = cli.error("scanpath", "toy.png", "--model", "tam", "--template", "b.png")
    assert "toy.png: The template (512×384) is larger than the image (44×44)" in message


def test_paths_are_scored_and_drawn_beside_peoples(cli, study, tmp_path, open_page):
    scores = cli.json("score", "paths.csv", "--model", "iconic,itti-koch", "--out", "o")["models"]
    assert list(scores) == ["people", "iconic", "itti-koch", "centre-prior", "chance"]
    assert scores["people"]["tfp_curve"] == [0, 1, 1, 1, 1, 1]
    assert scores["people"]["sequence_score"] == 1
    assert scores["iconic"]["tfp_auc"] >= 4 > 1 > scores["chance"]["tfp_auc"]
    assert scores["iconic"]["sequence_score"] > scores["chance"]["sequence_score"]

    page = open_page(tmp_path / "o/report.html")
    assert page.locator("h3").first.inner_text() == "<i>a.png, looking for toy.png"
    assert "iconic" in page.locator("svg").text_content()
    assert page.evaluate("[...document.images].filter(i => i.naturalWidth).length") == 3 * 3


def test_without_a_box_only_likeness_is_scored_and_half_a_box_is_explained(cli, study, tmp_path):
    def keep(columns):
        (tmp_path / "paths.csv").write_text(
            "\n".join(",".join(r.split(",")[:columns]) for r in study)
        )

    keep(5)
    scores = cli.json("score", "paths.csv", "--scanpaths", "--model", "itti-koch")["models"]
    assert scores["itti-koch"]["tfp_auc"] is None
    assert 0 < scores["itti-koch"]["multimatch_shape"] < scores["people"]["multimatch_shape"]
    keep(7)
    assert "needs the column target_width" in cli.error("score", "paths.csv", "--scanpaths")


def test_learning_a_category_needs_pictures(cli, tmp_path):
    assert "holds no pictures" in cli.error("train", "category", "mug", tmp_path, tmp_path)
