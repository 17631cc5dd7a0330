"""Getting hold of Dask workers: this machine's, or a cluster's."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from taskgaze.errors import InputError, needs_extra
from taskgaze.redaction import redact

with needs_extra("sweep", "A sweep"):
    import cryptography  # noqa: F401 (Dask makes the local keys with it)
    import dask.config
    from dask.system import CPU_COUNT
    from distributed import Client, LocalCluster
    from distributed.utils import silence_logging_cmgr

_log = logging.getLogger(__name__)

_CONNECT_S = 10
_LOCAL: dict[str, object] = {
    # Dask's default has glibc give back each image's memory at once, to be faulted in again.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    "distributed.worker.profile.enabled": False,
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.admin.system-monitor.interval": "5s",
    "distributed.admin.tick.interval": "500ms",
    "distributed.worker.memory.monitor-interval": "2s",
}


@contextmanager
def connect(scheduler: str | None, workers: int) -> Iterator[Client]:
    """Yield a client of the scheduler at an address or, with none, of `workers` new processes."""
    if scheduler:
        try:
            client = Client(scheduler, timeout=_CONNECT_S, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise InputError(
                f"--scheduler: no Dask scheduler answers at {redact(scheduler)}. "
                "Give the address that `dask scheduler` prints, such as tcp://10.0.0.2:8786."
            ) from error
        with silence_logging_cmgr(logging.CRITICAL), client:  # a lost scheduler gets one message
            if not client.nthreads():
                _log.warning("The scheduler has no workers yet; waiting for a `dask worker`.")
            yield client
        return
    with (
        dask.config.set(_LOCAL),
        LocalCluster(
            n_workers=workers or CPU_COUNT,  # which heeds a container's limits
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",  # where its empty HTTP server listens
            scheduler_kwargs={"dashboard": False},
            security=True,  # Dask runs any code it is sent, and other users share loopback
            memory_limit=None,
            silence_logs=logging.CRITICAL,
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client
