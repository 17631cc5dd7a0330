"""The `find` action: each goal becomes a search in every observation until it is answered."""

from collections.abc import Mapping
from typing import Any

from taskgaze_msgs.action import Find

from taskgaze.records import SearchRequest, SearchState, SearchStatus
from taskgaze.ros.goals import OpenGoals
from taskgaze.ros.node import TaskgazeNode

_REFUSED = "Nothing looks for '{0}'. Add {{type: search, labels: [{0}]}} to the file's behaviours."


class FindServer:
    """Passes goals to the `search` behaviour, and its answers back."""

    def __init__(self, node: TaskgazeNode) -> None:
        self._goals = OpenGoals(node, Find, "find", _request)

    def searches(self) -> list[SearchRequest]:
        """Return the open goals."""
        return [goal.job for goal in self._goals.current()]

    def report(self, statuses: Mapping[str, SearchStatus]) -> None:
        """Tell each goal's client how it stands."""
        for goal in [each for each in self._goals.current() if each.job.id in statuses]:
            handle, status = goal.handle, statuses[goal.job.id]
            handle.publish_feedback(Find.Feedback(searched_share=float(status.searched_share)))
            if status.state is SearchState.FOUND:
                where = {"pan_rad": float(status.pan_rad), "tilt_rad": float(status.tilt_rad)}
                self._goals.end(goal, handle.succeed, "Found.", found=True, **where)
            elif status.state is SearchState.NOT_FOUND:
                self._goals.end(goal, handle.succeed, "Not found anywhere that the head can see.")
            elif status.state is SearchState.REFUSED:
                self._goals.end(goal, handle.abort, _REFUSED.format(status.label))


def _request(number: str, asked: Any) -> SearchRequest:
    return SearchRequest(
        id=f"find {number}", label=asked.label.strip(), importance=asked.importance
    )
