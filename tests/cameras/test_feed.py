import time
from contextlib import closing
from queue import Queue

import av
import cv2
import numpy as np
import pytest

from taskgaze import InputError
from taskgaze.cameras import CameraError, CameraFeed, SourceKind, fit, kind_of
from taskgaze.health import Level
from taskgaze.robot import CameraSettings
from taskgaze.settings import validate
from tests.cameras.rtsp_server import PASSWORD, RtspCamera
from tests.cameras.scenes import red_square, write_video
from tests.heads.rigs import wait_for

SIZE = {"width_px": 160, "height_px": 120, "hfov_deg": 60}


def camera(**changes):
    return CameraSettings(**SIZE | changes)


def shows_the_square(capture):
    return capture.rgb[60, 100].tolist() == pytest.approx([220, 20, 20], abs=25)


class Fed(Queue):
    open = close = lambda self: None
    read = Queue.get


@pytest.mark.parametrize(
    ("kind", "sources"),
    [
        (SourceKind.DEVICE, [0, "2", "/dev/video0", "/dev/v4l/by-path/usb-0:1.0-video-index0"]),
        (SourceKind.FILE, ["door.mp4", "C:\\My videos\\door.MOV"]),
        (SourceKind.STREAM, ["rtsp://camera/a.sdp", "http://camera/video"]),
        (SourceKind.TOPIC, ["image_raw", "/camera/image_raw/compressed"]),
    ],
)
def test_the_spelling_tells_the_kind_of_source(kind, sources):
    assert {kind_of(source) for source in sources} == {kind}


def test_only_the_newest_frame_is_given_stamped_at_its_capture():
    source, now_s, arrivals = Fed(), [50.0], []
    feed = CameraFeed(camera(delay_s=0.2), source, lambda: now_s[0], lambda: arrivals.append(1))
    with feed:
        for u_px in (20, 60, 100):
            source.put(red_square(u_px))
        wait_for(lambda: len(arrivals) == 3)
        capture = feed.take(0)
        assert shows_the_square(capture)
        assert capture.stamp_s == 49.8
        assert feed.take(0) is None
        assert feed.health.level == Level.OK
        now_s[0] += 1
        assert "stopped sending" in feed.health.message
        source.put(None)


def test_a_larger_image_is_scaled_but_another_shape_is_refused():
    assert fit(np.zeros((480, 640, 3), np.uint8), camera()).shape == (120, 160, 3)
    with pytest.raises(CameraError, match="1280 × 720, but the file says 160 × 120"):
        fit(np.zeros((720, 1280, 3), np.uint8), camera())


def test_a_video_beside_the_robot_file_plays_at_its_own_pace_and_ends(tmp_path):
    write_video(tmp_path / "porte d'entrée.mp4", [red_square(40)] * 5 + [red_square()], rate_hz=10)
    settings = validate(
        CameraSettings, SIZE | {"source": "porte d'entrée.mp4"}, tmp_path / "r.yaml"
    )
    started_s = time.monotonic()
    with CameraFeed(settings) as feed:
        wait_for(lambda: feed.ended)
        last = feed.take(0)
    assert shows_the_square(last)
    assert last.stamp_s >= started_s + 0.5


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (63, "no camera at /dev/video63"),
        ("/dev/null", "does not open"),
        ("missing.mp4", "No such file"),
        (__file__, "Give camera.source a video file"),
    ],
)
def test_a_source_that_does_not_open_is_named(source, cause):
    with CameraFeed(camera(source=source)) as feed, pytest.raises(CameraError, match=cause):
        feed.wait_until_working()


@pytest.mark.parametrize(("source", "advice"), [(None, "--world watch"), ("/image", "launch")])
def test_a_source_that_needs_ros_or_a_world_says_so(source, advice):
    with pytest.raises(InputError, match=advice):
        CameraFeed(camera(source=source))


def test_a_stream_resumes_after_a_break_and_its_password_shows_nowhere(capfd):
    with (
        closing(RtspCamera(red_square)) as server,
        CameraFeed(camera(source=server.address)) as feed,
    ):
        assert shows_the_square(feed.take(60))
        server.plugged_in = False
        wait_for(lambda: f"rtsp://***@{server.place}" in feed.health.message)
        feed.take(0)
        server.plugged_in = True
        assert shows_the_square(feed.take(60))
    assert "p@ss" not in "".join(capfd.readouterr()) + repr(camera(source=server.address))


def test_a_wrong_password_is_named():
    with closing(RtspCamera(red_square)) as server:
        feed = CameraFeed(camera(source=server.address.replace(PASSWORD, "hunter2")))
        with feed, pytest.raises(CameraError, match="401 Unauthorized") as error:
            feed.wait_until_working()
    assert "hunter2" not in str(error.value)


def test_a_phones_video_is_turned_upright_as_opencv_turns_it(tmp_path):
    write_video(path := tmp_path / "phone.mp4", [red_square()], turn_deg=90)
    expected = cv2.VideoCapture(str(path)).read()[1][..., ::-1]
    with CameraFeed(camera(source=str(path), width_px=120, height_px=160)) as feed:
        assert np.abs(feed.take(60).rgb - expected.astype(int)).mean() < 2


def test_a_video_with_a_damaged_frame_plays_on_to_its_end(tmp_path):
    write_video(path := tmp_path / "a.mp4", [red_square(u_px) for u_px in range(20, 101, 2)], 500)
    with av.open(str(path)) as container:
        damaged = list(container.demux(video=0))[10].pos
    with path.open("r+b") as file:
        file.seek(damaged)
        file.write(b"\xff" * 8)
    with CameraFeed(camera(source=str(path))) as feed:
        wait_for(lambda: feed.ended)
        assert shows_the_square(feed.take(0))
