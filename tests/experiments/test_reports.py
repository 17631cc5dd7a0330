import av
import pytest

from taskgaze.experiments.episode import LocalAgent
from taskgaze.experiments.reports.episode import episode_page
from taskgaze.experiments.run import run_and_report
from taskgaze.records import Gaze
from taskgaze.scenario import load_scenario

STEPS = 10


@pytest.fixture(scope="module")
def walked(tmp_path_factory):
    out, scenario = tmp_path_factory.mktemp("walk"), load_scenario("walk", [f"world.steps={STEPS}"])
    return out, run_and_report(scenario, LocalAgent(scenario, 0), 0, out)


def cursor_share(page):
    axis, cursor = (page.locator(f"#timeline {part}").bounding_box() for part in ("svg", ".cursor"))
    return (cursor["x"] - axis["x"]) / axis["width"]


def test_the_video_is_h264_and_lasts_as_long_as_the_walk(walked):
    with av.open(str(walked[0] / "video.mp4")) as video:
        assert video.streams.video[0].codec_context.name == "h264"
        times_s = [frame.time for frame in video.decode(video=0)]
    assert times_s == pytest.approx([0.1 * index for index in range(3 * STEPS)])


def test_the_page_alone_plays_the_video_and_shows_the_totals(walked, open_page, tmp_path):
    (alone := tmp_path / "moved.html").write_bytes((walked[0] / "report.html").read_bytes())
    page = open_page(alone)
    page.wait_for_function("document.querySelector('video').currentTime > 0.2")
    assert page.locator("#totals dd").first.inner_text() == f"{walked[1].total_reward:g}"
    assert page.locator("svg image").count() == 1 + 8  # the map, and the steps close up


def test_the_timeline_and_the_reason_follow_the_video(walked, open_page):
    page, shares = open_page(walked[0] / "report.html"), []
    for step in (1, 8):
        page.evaluate("t => { video.pause(); video.currentTime = t }", 0.3 * step + 0.1)
        page.get_by_text(f"{0.3 * step:.1f} s: {walked[1].steps[step].gaze.reason}").wait_for()
        shares.append(cursor_share(page))
    assert shares[1] - shares[0] > 0.5


def test_clicking_the_timeline_moves_the_video(walked, open_page):
    page = open_page(walked[0] / "report.html")
    page.wait_for_function("video.readyState >= 2")
    tick = page.locator("#timeline svg text", has_text="2.0").bounding_box()
    page.mouse.click(tick["x"] + tick["width"] / 2, tick["y"] - 60)
    assert page.evaluate("video.currentTime") == pytest.approx(2.0, abs=0.05)


def test_a_users_text_stays_text(tmp_path, open_page):
    name = "</script><img src=x onerror=fail()> $\\frac$ 門"
    gaze = Gaze(stamp_s=0, pan_rad=0, tilt_rad=0, winner=name, reason=name, bids={name: 1.0})
    text = episode_page(title=name, details=name, gazes=[gaze], times_s=[0, 1], totals={name: 1})
    (file := tmp_path / "report.html").write_text(text, encoding="utf-8")
    page = open_page(file)
    assert page.locator("img").count() == 0
    for place in ("h1", "#reason", "#timeline svg"):
        assert name in page.locator(place).text_content()
