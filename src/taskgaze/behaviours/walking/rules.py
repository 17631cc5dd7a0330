"""The rules of the walk, after Sprague and Ballard (2003). Worlds and behaviours both read them."""

from math import hypot, radians

from pydantic import Field

from taskgaze.beliefs.ground.stride import Stride, carry
from taskgaze.geometry.angles import wrap
from taskgaze.records import Action, Odometry
from taskgaze.robot import Context
from taskgaze.settings import Settings, validate

STEP_S, STEP_M = 0.3, 0.39
TURNS_RAD = (0.0, radians(15), radians(-15))  # straight on comes first, and so wins a tie
LEGS = "legs"
ACTIONS = tuple(
    Action(name, (STEP_M / STEP_S, turn_rad / STEP_S))
    for name, turn_rad in zip(("straight", "left", "right"), TURNS_RAD, strict=True)
)

HALF_WIDTH_M = 1.2
REACH_M, COLLISION_M = 0.3, 0.4  # from the walker's centre to the object's

LITTER_REWARD = 2.0  # for each piece
PAVEMENT_REWARD = 1.0  # for each step that ends on it
CLEAR_REWARD = 4.0  # for each step that ends without a collision


class WalkRules(Settings):
    """What may differ from one walk to another, and what the behaviours are told of it."""

    heading_noise_rad: float = Field(0.08, ge=0, le=1, description="Standard error of each turn.")
    position_noise_m: float = Field(0.06, ge=0, le=1, description="Standard error of each step.")
    items_per_m: float = Field(0.5, ge=0, le=10, description="Of litter, and again of obstacles.")
    bend_per_m: float = Field(0.0, ge=0, le=0.1, description="Root-mean-square curvature.")

    @staticmethod
    def of(context: Context) -> "WalkRules":
        """Read the rules from the `world` section, whose other settings are the world's own."""
        shared = {k: value for k, value in context.rules.items() if k in WalkRules.model_fields}
        return validate(WalkRules, shared, context.file, "world")

    def stride(self, turn_rad: float, forward_m: float = STEP_M, left_m: float = 0.0) -> Stride:
        """Return a movement with its noise, whose variance grows with the distance."""
        steps = hypot(forward_m, left_m) / STEP_M
        variances = self.heading_noise_rad**2 * steps, self.position_noise_m**2 * steps
        return Stride(turn_rad, forward_m, left_m, *variances)

    def stride_between(self, start: Odometry, end: Odometry) -> Stride:
        """Return the movement that two readings of the odometry imply."""
        shift_m = carry(end.x_m - start.x_m, end.y_m - start.y_m, Stride(end.yaw_rad, 0.0, 0.0))
        return self.stride(wrap(float(end.yaw_rad - start.yaw_rad)), *shift_m)
