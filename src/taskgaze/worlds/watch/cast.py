"""What a robot file asks to have watched, and so what the room must hold."""

from dataclasses import dataclass
from math import radians

from taskgaze.behaviours import BEHAVIOURS
from taskgaze.behaviours.watching.revisit import Revisit
from taskgaze.behaviours.watching.track import TrackObjects
from taskgaze.robot import Context


@dataclass(frozen=True)
class Cast:
    """The file's labels, each as the `track` that would follow it, and its places to revisit."""

    kinds: list[TrackObjects.Settings]
    places: list[Revisit.Settings]
    bearings_rad: tuple[float, float]  # the part of the room that people use
    door_rad: float

    @classmethod
    def of(cls, context: Context) -> "Cast":
        """Read the behaviours. Any that has a `label` gets objects, a user's own included."""
        every = [
            BEHAVIOURS.configure(choice, f"behaviours.{index}").settings
            for index, choice in enumerate(context.behaviours)
        ]
        kinds: dict[str, TrackObjects.Settings] = {}
        for each in every:
            if label := getattr(each, "label", None):
                shared = each.model_dump(include=set(TrackObjects.Settings.model_fields))
                kinds.setdefault(label, TrackObjects.Settings(**shared))
        places = [each for each in every if isinstance(each, Revisit.Settings)]
        right_rad, left_rad = context.head.limits_rad[0]
        middle_rad = (right_rad + left_rad) / 2
        half_rad = min(max(left_rad - middle_rad, 0.45 * context.camera.lens.hfov_rad), 3.0)
        door_rad = radians(places[0].pan_deg) if places else middle_rad + 0.6 * half_rad
        return cls(
            list(kinds.values()) or [TrackObjects.Settings(label="person")],
            places,
            (middle_rad - half_rad, middle_rad + half_rad),
            door_rad,
        )
