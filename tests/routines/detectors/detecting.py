from taskgaze.routines import Frame
from taskgaze.routines.perception import Perception
from taskgaze.scenario import Scenario, Stream


def detect(rgb, detector, *labels):
    """Run a detector as a robot file that tracks these labels would."""
    scenario = Scenario(
        camera={
            "width_px": rgb.shape[1],
            "height_px": rgb.shape[0],
            "hfov_deg": 60,
            "detector": detector,
        },
        head={"pan_limits_deg": [0, 0], "tilt_limits_deg": [0, 0], "max_speed_deg_s": 1},
        behaviours=[{"type": "track", "label": label} for label in labels],
    )
    return Perception(scenario.context(0, Stream.AGENT)).observe(Frame(rgb, 0, 0, 0)).detections
