"""Which model the `priority_map` node runs, and for what target; both may change at any time."""

from std_msgs.msg import String

from taskgaze.errors import InputError, TaskgazeError, suggest
from taskgaze.health import Health, Level
from taskgaze.plugins import Choice
from taskgaze.priority import MAPS, PriorityMap, Target
from taskgaze.priority.loading import configure, make_target, target_kinds
from taskgaze.priority.request import MapRequest, requested_map
from taskgaze.records import TaskState
from taskgaze.robot import DEFAULT_PRIORITY
from taskgaze.ros.node import TaskgazeNode


class MapChoice:
    """Checks each change at once; the node's worker loads it, so that no callback waits.

    Attributes:
        request: What was last asked for.
    """

    def __init__(self, node: TaskgazeNode) -> None:
        self._node = node
        self._of_file = requested_map(
            node.scenario.camera.priority or Choice(type=DEFAULT_PRIORITY)
        )
        self.request, self._wanted = self._of_file, self._of_file.target
        self._tried: MapRequest | None = None
        self._loaded: PriorityMap | None = None
        self._fault, self._next_object = "", ""
        declare = node.parameters.declare
        text = declare("target", "", "What to look for, in words.", on_change=self._set_text)
        file = declare("template", "", "A picture of what to look for.", on_change=self._set_file)
        name = declare("model", self.request.name, "The priority map.", on_change=self._set_model)
        self._choose(
            name, make_target(text or None, file or None) if text or file else self._wanted
        )
        node.create_subscription(String, "priority_target", self._receive_target, 1)
        if declare("follow_task", True, "With no target, look for the task's next object."):
            node.listen(TaskState, "task_state", self._receive_task)

    def loaded(self) -> PriorityMap | None:
        """Return the newest model that could be loaded. It may take seconds, and is not retried."""
        if (request := self.request) is not self._tried:
            try:
                self._loaded, self._fault = request.priority, ""
            except TaskgazeError as error:
                self._fault = str(error)
            self._tried = request
        return self._loaded

    def health(self) -> Health:
        """Say whether the maps are the ones that were asked for."""
        if self.request is not self._tried:
            return Health(Level.WARN, f"Loading {self.request.name}.")
        if self._fault:
            return Health(Level.ERROR, self._fault)
        if self._wanted.kind not in ("none", self.request.target.kind):
            return Health(
                Level.WARN, f"{self.request.name} ignores the target; 'learned' takes any."
            )
        return Health(Level.OK, "Running.")

    def _set_model(self, name: str) -> None:
        # Anyone on the network can set a parameter, so only the file may name a module to import.
        if name not in MAPS.targets and name != self._of_file.name:
            raise InputError(f"Unknown priority model '{name}'. {suggest(name, MAPS.targets)}")
        self._choose(name, self._wanted)

    def _set_text(self, text: str) -> None:
        self._choose(self.request.name, make_target(text or None, None))

    def _set_file(self, file: str) -> None:
        self._choose(self.request.name, make_target(None, file or None))

    def _receive_target(self, message: String) -> None:
        try:
            if message.data != (self._wanted.text or "") or self._wanted.kind == "template":
                self._set_text(message.data)
        except TaskgazeError as error:
            self._node.complain(f"Dropped a message on priority_target: {error}")

    def _receive_task(self, state: TaskState) -> None:
        likely = next((name for name, p in state.next_objects.items() if p > 0.5), "")
        if (words := likely.replace("_", " ").strip()) != self._next_object:
            self._next_object = words
            if "text" in target_kinds(self.request.recipe):
                self._choose(self.request.name, self._wanted)

    def _choose(self, name: str, wanted: Target) -> None:
        recipe = self._of_file.recipe if name == self._of_file.name else configure(name, {})
        kinds = target_kinds(recipe)
        target = Target() if kinds == ("none",) else wanted
        if wanted.kind == "none" and "text" in kinds and self._next_object:
            target = make_target(self._next_object, None)
        self.request, self._wanted = MapRequest(name, recipe, target), wanted
