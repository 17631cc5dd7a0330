"""What goes into a decision and what comes out of it.

Frames follow REP 103: x forward, y left, z up. Pan is positive to the left and tilt upwards,
both measured from the base. Pixel centres are at integers, with u to the right and v down.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from math import isfinite

from taskgaze.errors import InputError

Matrix = Sequence[Sequence[float]]

CLOCK_JUMP_S = 2.0  # a stamp further back than this is a restarted clock, not a late frame


def _require_finite(record: object, *names: str) -> None:
    for name in names:
        if not isfinite(value := getattr(record, name)):
            raise InputError(f"{type(record).__name__}.{name} is {value}; give a finite number.")


@dataclass(frozen=True, slots=True, kw_only=True)
class Detection:
    """Something that a detector found, at the centre of its box."""

    label: str
    u_px: float
    v_px: float
    id: str | None = None  # only a hint: detectors renumber whatever leaves the view
    width_px: float = 0.0
    height_px: float = 0.0
    score: float = 1.0

    def __post_init__(self) -> None:
        _require_finite(self, "u_px", "v_px", "width_px", "height_px", "score")


@dataclass(frozen=True, slots=True)
class Measurement:
    """A routine's estimate in the base frame, in SI units; its label says what the entries are."""

    value: Sequence[float]
    covariance: Matrix


@dataclass(frozen=True, slots=True)
class Odometry:
    """The base's pose by dead reckoning: smooth from step to step, but drifting."""

    x_m: float = 0.0
    y_m: float = 0.0
    yaw_rad: float = 0.0

    def __post_init__(self) -> None:
        _require_finite(self, "x_m", "y_m", "yaw_rad")


@dataclass(frozen=True, slots=True)
class Peak:
    """A place that stands out in a priority map, fixed to the world because maps may come late."""

    bearing_rad: float  # its pan from the base plus the base's yaw, when the frame was captured
    tilt_rad: float
    strength: float  # the share of the map that it holds beyond its surroundings, from 0 to 1

    def __post_init__(self) -> None:
        _require_finite(self, "bearing_rad", "tilt_rad", "strength")


@dataclass(frozen=True, slots=True, kw_only=True)
class LookRequest:
    """Another program's wish that the head point somewhere, given as a direction from the base."""

    id: str
    pan_rad: float
    tilt_rad: float = 0.0
    importance: float = 10.0  # reward lost a second while it waits
    hold_s: float = 0.0  # how long to stay there

    def __post_init__(self) -> None:
        _require_finite(self, "pan_rad", "tilt_rad", "importance", "hold_s")
        if not 0 < self.importance <= 1e6:
            raise InputError(f"LookRequest.importance is {self.importance}; give over 0, to 1e6.")


class RequestState(Enum):
    """How far a `LookRequest` has got."""

    WAITING = "waiting"
    DONE = "done"
    UNREACHABLE = "unreachable"  # no pose within the head's limits has it in view


@dataclass(frozen=True, slots=True)
class RequestStatus:
    """A request's state, and the angle that the head still has to turn for it."""

    state: RequestState
    error_rad: float


@dataclass(frozen=True, slots=True, kw_only=True)
class SearchRequest:
    """Another program's wish to know where something is."""

    id: str
    label: str  # as the detector names it
    importance: float = 10.0  # reward lost a second while it waits

    def __post_init__(self) -> None:
        if not self.label.strip():
            raise InputError("The label is empty; say what to look for, such as 'bottle'.")
        if not 0 < self.importance <= 1e6:
            raise InputError(f"SearchRequest.importance is {self.importance}; give over 0, to 1e6.")


class SearchState(Enum):
    """How far a search has got."""

    SEARCHING = "searching"
    FOUND = "found"
    NOT_FOUND = "not found"
    REFUSED = "refused"  # no `search` behaviour has the detector looking for that label


@dataclass(frozen=True, slots=True)
class SearchStatus:
    """A search's state. The direction, from the base, means something only once it is found."""

    label: str
    state: SearchState
    searched_share: float = 0.0  # the chance that it would have been seen by now, if within reach
    pan_rad: float = 0.0
    tilt_rad: float = 0.0


@dataclass(frozen=True, slots=True, kw_only=True)
class TaskEvidence:
    """What can be observed of someone at work. None is evidence that is missing."""

    stamp_s: float
    gaze_object: str | None = None  # the thing recognised where they look
    reaching: bool | None = None  # a hand is on its way somewhere
    hand_is_quick: bool | None = None  # a hand goes to and fro, as in twisting or spreading

    def __post_init__(self) -> None:
        _require_finite(self, "stamp_s")


@dataclass(frozen=True, slots=True, kw_only=True)
class TaskState:
    """How far someone has got with a task, as the task model infers it.

    Attributes:
        stamp_s: The stamp of the evidence that it answers.
        step: The likeliest step, which may be the pause between two.
        steps: The chance of each.
        next_steps: The chance that each step is the next to begin.
        next_objects: The chance that each object is the one in use a moment from now.
        alert: Says what is wrong if the step is probably out of order; otherwise empty.
    """

    stamp_s: float
    step: str = ""
    steps: Mapping[str, float] = field(default_factory=dict)
    next_steps: Mapping[str, float] = field(default_factory=dict)
    next_objects: Mapping[str, float] = field(default_factory=dict)
    alert: str = ""

    def __post_init__(self) -> None:
        for name, chance in self.next_objects.items():
            if not 0 <= chance <= 1:
                raise InputError(f"TaskState.next_objects gives {name} {chance}; give 0 to 1.")


@dataclass(frozen=True, slots=True, kw_only=True)
class Observation:
    """Everything that one decision may depend on, as of the moment the frame was captured.

    Attributes:
        stamp_s: When the frame was captured.
        pan_rad: The head's pan at that time.
        tilt_rad: The head's tilt at that time.
        detections: Empty if the frame held nothing; None if no detector examined it.
        measurements: Routines' results by label. A missing label was not looked for.
        odometry: The base's pose; None if it has not changed or is not known.
        importances: New importances by behaviour name, which hold from now on.
        requests: Every request that is open. Leave one out to cancel it.
        searches: Every search that is open; likewise.
        peaks: Those of a priority map finished since the last observation; None if none was.
        joints: Positions of the body's other joints, such as its hands, by name.
        task_evidence: What was observed of the person at work, for the task model.
        task_state: The task model's latest answer, which holds until the next.
        all_round: The results cover every direction, not only the view. The oracle gets these.
    """

    stamp_s: float
    pan_rad: float = 0.0
    tilt_rad: float = 0.0
    detections: Sequence[Detection] | None = None
    measurements: Mapping[str, Sequence[Measurement]] = field(default_factory=dict)
    odometry: Odometry | None = None
    importances: Mapping[str, float] = field(default_factory=dict)
    requests: Sequence[LookRequest] = ()
    searches: Sequence[SearchRequest] = ()
    peaks: Sequence[Peak] | None = None
    joints: Mapping[str, float] = field(default_factory=dict)
    task_evidence: TaskEvidence | None = None
    task_state: TaskState | None = None
    all_round: bool = False

    def __post_init__(self) -> None:
        _require_finite(self, "stamp_s", "pan_rad", "tilt_rad")


@dataclass(frozen=True, slots=True)
class Track:
    """Where one object is believed to be, seen from the base."""

    label: str
    id: str
    pan_rad: float
    tilt_rad: float
    covariance_rad2: Matrix  # 2 × 2, pan then tilt
    position_m: Measurement | None = None  # x and y on the ground, where the range is known


@dataclass(frozen=True, slots=True)
class Action:
    """One thing that an actuator can do. For `legs` the values are m/s forward and rad/s left."""

    name: str
    values: Sequence[float]


@dataclass(frozen=True, slots=True, kw_only=True)
class Gaze:
    """One decision.

    Attributes:
        stamp_s: The stamp of the observation that it answers.
        pan_rad: Where the head should point, within its limits and before the guard's ramp.
        tilt_rad: Likewise.
        winner: The behaviour that the look serves.
        reason: Why it won, in a line.
        bids: The reward a second that each active behaviour expects to lose by not looking.
        actions: What each actuator should do.
        tracks: The objects that the behaviours know of.
        requests: How each of the observation's requests stands, by id.
        searches: Likewise for its searches; one that the file asks for goes by its label.
        step: The step that the executive is on; empty if it has none.
        recognised_step: The step that the task model last reported.
    """

    stamp_s: float
    pan_rad: float
    tilt_rad: float
    winner: str
    reason: str = ""
    bids: Mapping[str, float] = field(default_factory=dict)
    actions: Mapping[str, Action] = field(default_factory=dict)
    tracks: Sequence[Track] = ()
    requests: Mapping[str, RequestStatus] = field(default_factory=dict)
    searches: Mapping[str, SearchStatus] = field(default_factory=dict)
    step: str = ""
    recognised_step: str = ""
