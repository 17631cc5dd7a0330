"""Pictures for the cameras' tests, drawn without the product's geometry."""

import time
from bisect import bisect
from math import radians, tan

import av
import cv2
import numpy as np
from scipy.spatial.transform import Rotation

GLIDE_S = 0.02


def red_square(u_px=100, size_px=(160, 120)):
    rgb = np.full((size_px[1], size_px[0], 3), 128, np.uint8)
    rgb[55:66, u_px - 5 : u_px + 6] = 220, 20, 20
    return rgb


def write_video(path, images, rate_hz=30, turn_deg=0):
    with av.open(str(path), "w") as container:
        height, width = images[0].shape[:2]
        stream = container.add_stream("h264", rate_hz, width=width, height=height)
        stream.set_display_rotation(turn_deg)
        for rgb in images:
            container.mux(stream.encode(av.VideoFrame.from_ndarray(rgb, "rgb24")))
        container.mux(stream.encode())


class Wall:
    """A cluttered grey wall ahead of a 320 × 240 camera, with a red spot at pan 12°, tilt 4°."""

    def __init__(self, hfov_deg=60):
        noise = np.random.default_rng(0).integers(40, 215, (100, 100, 1), np.uint8)
        self.texture = cv2.resize(np.tile(noise, 3), (1201, 1201), interpolation=cv2.INTER_CUBIC)
        spot = 600 - 400 * tan(radians(12)), 600 - 400 * tan(radians(4)) / np.cos(radians(12))
        cv2.circle(self.texture, (round(spot[0]), round(spot[1])), 10, (220, 20, 20), -1)
        focal_px = 160 / tan(radians(hfov_deg / 2))
        self._to_rays = np.linalg.inv([[focal_px, 0, 159.5], [0, focal_px, 119.5], [0, 0, 1]])

    def view(self, pan_deg, tilt_deg):
        turn = Rotation.from_euler("YX", [-pan_deg, tilt_deg], degrees=True).as_matrix()
        warp = np.array([[400, 0, 600], [0, 400, 600], [0, 0, 1]]) @ turn @ self._to_rays
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpPerspective(self.texture, warp, (320, 240), flags=flags)


class GlidingHead:
    """A driver whose head covers each command's step at an even pace, and remembers its path."""

    def __init__(self):
        self.moves = [(0.0, 0.0, 0.0)]  # the time, pan and tilt of each command
        self._starts = [np.zeros(2)]

    def open(self):
        pass

    def close(self):
        pass

    def pose_at(self, time_s):
        index = bisect(self.moves, (time_s,)) - 1
        (since_s, *goal), start = self.moves[index], self._starts[index]
        return start + (goal - start) * min((time_s - since_s) / GLIDE_S, 1)

    def read(self):
        return tuple(self.pose_at(time.monotonic()))

    def move(self, pan_rad, tilt_rad):
        self._starts.append(self.pose_at(now_s := time.monotonic()))
        self.moves.append((now_s, pan_rad, tilt_rad))


class CameraOnHead:
    """A camera on a `GlidingHead`, whose frames arrive `delay_s` after their capture."""

    def __init__(self, wall, delay_s, mounting=((1, 0), (0, 1)), period_s=1 / 30):
        self.period_s = period_s
        self.wall, self.delay_s, self.mounting = wall, delay_s, np.array(mounting)
        self.driver = GlidingHead()
        self.moves, self.fault = self.driver.moves, None

    def open(self):
        pass

    def close(self):
        pass

    def read(self):
        if self.fault:
            raise self.fault
        due_s = time.monotonic() + self.period_s
        rgb = self.wall.view(*np.degrees(self.mounting @ self.driver.pose_at(due_s - self.delay_s)))
        time.sleep(max(due_s - time.monotonic(), 0))
        return rgb
