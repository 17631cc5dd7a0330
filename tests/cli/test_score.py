from tests.experiments.fixations.studies import write_study


def test_a_table_is_scored_between_the_ceiling_and_the_floors(cli, tmp_path, open_page):
    write_study(tmp_path)
    name, table = "<b>x.png", tmp_path / "fixations.csv"
    (tmp_path / "scene0.png").rename(tmp_path / name)
    table.write_text(table.read_text().replace("scene0.png", name))
    result = cli.json("score", table, "--model", "itti-koch,bms", "--out", "o")
    auc = {name: figures["auc_judd"] for name, figures in result["models"].items()}
    assert list(auc) == ["inter-observer", "itti-koch", "bms", "cross-image", "centre"]
    assert auc["inter-observer"] > 0.95
    assert auc["itti-koch"] > 0.9 > auc["centre"]
    assert (result["images"], result["fixations"]) == (6, 72)

    page = open_page(tmp_path / "o/report.html")
    assert page.locator("h3").first.inner_text() == name
    assert f"{auc['bms']:.3f}" in page.locator("tbody tr").nth(2).inner_text()
    assert page.evaluate("[...document.images].filter(i => i.naturalWidth).length") == 6 * 4


def test_weights_from_train_are_scored_on_the_images_that_it_left_out(cli, tmp_path):
    write_study(tmp_path, images=10)
    trained = cli.json("train", "judd", "fixations.csv")
    options = "--model", "judd", "--split", "held-out", "--set", f"weights={trained['weights']}"
    result = cli.json("score", "fixations.csv", *options)
    assert result["images"] == 2
    assert result["models"]["judd"]["auc_judd"] > 0.9


def test_a_folder_that_is_no_known_set_is_explained(cli):
    assert "give the CSV file" in cli.error("score", ".")
