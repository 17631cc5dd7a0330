"""Handing a sweep's episodes to Dask in batches, and keeping each batch as it comes back."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from dataclasses import dataclass
from time import perf_counter

from taskgaze.errors import InputError, TaskgazeError, needs_extra
from taskgaze.experiments.comparison import Summary, summarise
from taskgaze.experiments.sweep.cluster import connect
from taskgaze.experiments.sweep.fingerprint import fingerprint
from taskgaze.experiments.sweep.plan import Cell, Sweep
from taskgaze.experiments.sweep.store import Store

with needs_extra("sweep", "A sweep"):
    from distributed import Client, KilledWorker, as_completed

_BATCH_S = 0.5  # long beside Dask's cost for a task, and short to lose
_BATCHES_A_THREAD = 2  # one in hand, so that no worker waits for the client
_RESUME = "What was played is kept; the same command carries on from there."
_SAME_CODE = "Give the workers the same taskgaze and plug-ins, restart them, and sweep again."


@dataclass(frozen=True)
class _Batch:
    key: str
    seed: int
    summaries: Mapping[int, Summary]
    each_s: float


def play_sweep(
    sweep: Sweep,
    store: Store,
    *,
    scheduler: str | None = None,
    workers: int = 0,
    on_progress: Callable[[int], None] = lambda _episodes_to_play: None,
) -> int:
    """Play the episodes that the store lacks, and return how many those were.

    The results depend on neither `scheduler` nor `workers`, which is 0 for one a core.
    """
    cells = {cell.key: cell for point in sweep.points for cell in point.cells.values()}
    work = [
        (cell, seed, missing)
        for cell in cells.values()
        for seed in sweep.file.seeds
        if (missing := store.missing(cell.key, seed, sweep.file.episodes))
    ]
    if not (total := sum(len(missing) for *_, missing in work)):
        return 0
    try:
        with connect(scheduler, workers) as client:
            for batch in _results(client, work):
                store.add(batch.key, batch.seed, batch.summaries)
                for _ in batch.summaries:
                    on_progress(total)
    except KilledWorker as error:
        raise TaskgazeError(
            f"The same episodes killed one worker after another; look for a crash or a lack of "
            f"memory with `taskgaze run`. {_RESUME}"
        ) from error
    except CancelledError as error:
        raise TaskgazeError(f"The Dask scheduler has gone. {_RESUME}") from error
    return total


def _results(client: Client, work: Sequence[tuple[Cell, int, list[int]]]) -> Iterator[_Batch]:
    """Keep every worker busy with few batches in flight, each sized by how long the last took."""
    sizes: dict[str, int] = {}

    def batches() -> Iterator[tuple[Cell, int, list[int]]]:
        for cell, seed, missing in work:
            end = 0
            while (start := end) < len(missing):
                end += sizes.get(cell.key, 1)
                yield cell, seed, missing[start:end]

    waiting, in_flight = batches(), as_completed(loop=client.loop)
    while True:
        room = _BATCHES_A_THREAD * max(sum(client.nthreads().values()), 1) - in_flight.count()
        for _, batch in zip(range(room), waiting, strict=False):
            in_flight.add(client.submit(_play, *batch, pure=False))
        if in_flight.is_empty():
            return
        for future in in_flight.next_batch():
            done: _Batch = future.result()
            sizes[done.key] = max(round(_BATCH_S / done.each_s), 1)
            yield done


def _play(cell: Cell, seed: int, episodes: Sequence[int]) -> _Batch:
    try:
        key = fingerprint(cell.scenario)
    except InputError as error:
        raise TaskgazeError(f"On a worker: {error} {_SAME_CODE}") from None
    if key != cell.key:
        raise TaskgazeError(f"A worker's code or files differ from this sweep's. {_SAME_CODE}")
    start_s = perf_counter()
    summaries = {episode: summarise(cell.scenario, seed, episode) for episode in episodes}
    return _Batch(cell.key, seed, summaries, (perf_counter() - start_s) / len(episodes))
