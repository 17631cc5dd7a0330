"""The rendered walk with a street across it, and a signal that turns green after a wait."""

from cmath import phase
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import inf
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from taskgaze.behaviours.walking.rules import HALF_WIDTH_M, STEP_S
from taskgaze.records import Measurement, Observation
from taskgaze.robot import Context
from taskgaze.routines.crossing import lamp
from taskgaze.routines.ground import in_sight
from taskgaze.worlds.meshes import ball, box, quads
from taskgaze.worlds.protocols import Chart, Command, Mode, Step
from taskgaze.worlds.stage import rgba
from taskgaze.worlds.walk.rendered import RenderedWalk
from taskgaze.worlds.walk.street import Places, Street
from taskgaze.worlds.walk.world import WalkSettings

if TYPE_CHECKING:
    from matplotlib.axes import Axes

RED_LIGHT_COST = 20.0  # of each step that ends in the road while the signal is red
_ROAD_M, _PAVING_M, _WAITING_M = 3.5, 0.6, 2.5
_WAIT_S, _LAMP_M = (2.0, 6.0), 1.5
_RED, _GREEN, _ASPHALT, _YELLOW = "#f01410", "#10f0b0", "#2c2e32", "#f0d020"


class CrossingSettings(WalkSettings):
    """The walk's `world` section, and where the street is."""

    crossing_m: float = Field(16.0, ge=6, le=1000, description="How far along the near kerb is.")


class CrossingWalk(RenderedWalk):
    """The signal changes a while after someone comes to the kerb, and then stays green."""

    Settings = CrossingSettings

    def __init__(self, settings: CrossingSettings, context: Context, mode: Mode) -> None:
        self._near_m, self._far_m = settings.crossing_m, settings.crossing_m + _ROAD_M
        super().__init__(settings, context, mode)
        self._wait_s, self._green_s, self._steps_on_red = context.rng.uniform(*_WAIT_S), inf, 0
        self._post, _ = self.walker.street.place(self._far_m + 0.3, HALF_WIDTH_M + 0.2)
        self._paint(self._near_m, self._far_m, -30.0, 6.0, _ASPHALT, 0.004)
        for right_m in np.arange(-HALF_WIDTH_M + 0.06, HALF_WIDTH_M, 0.5).tolist():
            self._paint(self._near_m + 0.2, self._far_m - 0.2, right_m, right_m + 0.28, "#dcdcdc")
        for from_m in self._pavings_m:
            self._paint(from_m, from_m + _PAVING_M, -HALF_WIDTH_M, HALF_WIDTH_M, _YELLOW)
        x_m, y_m = self._post.real, self._post.imag
        self.stage.add(box(0.08, 0.08, _LAMP_M), _ASPHALT, (x_m, y_m, 0.0))
        self._lamp = self.stage.add(ball(0.15, sides=10), _RED, (x_m, y_m, _LAMP_M))

    def furnish(self, street: Street) -> Street:
        middle, _ = street.place((self._near_m + self._far_m) / 2)

        def clear(places: Places) -> Places:
            return places[abs(places - middle) > _ROAD_M / 2 + _WAITING_M]

        return replace(street, litter=clear(street.litter), obstacles=clear(street.obstacles))

    def advance(self, command: Command) -> float:
        reward, along_m = super().advance(command), self.walker.path[-1].along_m
        if along_m > self._near_m - _WAITING_M:
            self._green_s = min(self._green_s, self.stamp_s + self._wait_s)
        if self._is_green:
            self.stage.changeVisualShape(self._lamp, -1, rgbaColor=rgba(_GREEN))
        elif self._near_m < along_m < self._far_m:
            self._steps_on_red += 1
            return reward - RED_LIGHT_COST
        return reward

    def observation(
        self, measurements: Mapping[str, Sequence[Measurement]], *, all_round: bool = False
    ) -> Observation:
        exact = self._exact_crossing() if all_round else {}
        return super().observation({**measurements, **exact}, all_round=all_round)

    def totals(self) -> Mapping[str, float]:
        crossed = self.walker.path[-1].along_m > self._far_m
        return {**super().totals(), "crossed": crossed, "steps_in_road_on_red": self._steps_on_red}

    def charts(self, steps: Sequence[Step]) -> Sequence[Chart]:
        end_s = self.stamp_s

        def draw(axes: "Axes", _: Mapping[str, str]) -> None:
            change_s, road_m = min(self._green_s, end_s), (self._near_m, self._far_m)
            axes.fill_between((0, change_s), *road_m, color=_RED, alpha=0.25, lw=0)
            axes.fill_between((change_s, end_s), *road_m, color=_GREEN, alpha=0.35, lw=0)
            along_m = [pose.along_m for pose in self.walker.path]
            axes.plot(STEP_S * np.arange(len(along_m)), along_m, color=_ASPHALT)
            axes.set(xlim=(0, end_s), xlabel="time (s)", ylabel="along the pavement (m)")

        caption = "The band is the road, in the colour of its signal."
        return [Chart("The crossing", caption, draw, over_time=True), *super().charts(steps)]

    @property
    def _is_green(self) -> bool:
        return self.stamp_s >= self._green_s

    @property
    def _pavings_m(self) -> tuple[float, float]:
        return self._near_m - _PAVING_M, self._far_m

    def _exact_crossing(self) -> dict[str, list[Measurement]]:
        pose = self.walker.path[-1]
        ahead = [
            (at_m - pose.along_m, 0.0, 1e-4) for at_m in self._pavings_m if at_m > pose.along_m
        ]
        lit = [lamp(phase(complex(pose.to_base(np.asarray(self._post)))), 0.0)]
        red, green = ([], lit) if self._is_green else (lit, [])
        return {"kerb": in_sight(ahead), "red lamp": red, "green lamp": green}

    def _paint(
        self,
        from_m: float,
        to_m: float,
        right_m: float,
        left_m: float,
        colour: str,
        up_m: float = 0.008,
    ) -> None:
        """Paint a rectangle that is square to the pavement at the middle of the road."""
        middle_m = (self._near_m + self._far_m) / 2
        middle, yaw_rad = self.walker.street.place(middle_m)
        spots = (from_m, right_m), (to_m, right_m), (to_m, left_m), (from_m, left_m)
        mesh = quads([[(along_m - middle_m, across_m, up_m) for along_m, across_m in spots]])
        self.stage.add(mesh, colour, (middle.real, middle.imag, 0.0), yaw_rad)
