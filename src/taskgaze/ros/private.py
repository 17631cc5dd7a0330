"""Keeping a simulated run to itself, since DDS announces every node to the whole network.

The nodes get a network namespace of their own where the system lets a user make one. With or
without it, they use only loopback, under a namespace and a DDS domain drawn for the run.
"""

import os
import secrets
import socket
import struct
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from taskgaze.files import shipped

_REACHING_OUT = (
    "FASTDDS_BUILTIN_TRANSPORTS",
    "FASTDDS_ENVIRONMENT_FILE",
    "ROS2_EASY_MODE",
    "ROS_DISCOVERY_SERVER",
    "ROS_LOCALHOST_ONLY",  # it would replace the profile's transports with wider ones
    "ROS_STATIC_PEERS",
    "ROS_SUPER_CLIENT",
)
_PROFILE = "_DEFAULT_PROFILES_FILE"
_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1


def _has_fast_dds_2() -> bool:
    return os.environ.get("ROS_DISTRO", "kilted") < "kilted"


def _profile_variables(profile: Path) -> dict[str, str]:
    return {f"{'FASTRTPS' if _has_fast_dds_2() else 'FASTDDS'}{_PROFILE}": str(profile)}


def robot_variables() -> dict[str, str]:
    """Return those for a robot's profile, unless the user has chosen the transports already."""
    has_chosen = (
        any(name.endswith(_PROFILE) or name == "FASTDDS_BUILTIN_TRANSPORTS" for name in os.environ)
        or os.environ.get("ROS_LOCALHOST_ONLY") == "1"
        or Path("DEFAULT_FASTDDS_PROFILES.xml").exists()
    )
    return {} if has_chosen else _profile_variables(shipped("config/fastdds.xml"))


def loopback_environment(folder: Path) -> dict[str, str]:
    """Return this process's environment, with a profile in `folder` that keeps DDS on loopback."""
    text = shipped("config/fastdds_private.xml").read_text("utf-8")
    if _has_fast_dds_2():  # at one unknown word it drops the profile, and binds every address
        text = text.replace("heartbeat_period", "heartbeatPeriod")
    (profile := folder / "fastdds.xml").write_text(text, "utf-8")
    kept = {
        name: value
        for name, value in os.environ.items()
        if name not in _REACHING_OUT and not name.endswith(_PROFILE)
    }
    return {
        **kept,
        **_profile_variables(profile),
        "ROS_LOG_DIR": str(folder),
        "RMW_IMPLEMENTATION": "rmw_fastrtps_cpp",
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",  # leaves discovery to the profile
        "ROS_DOMAIN_ID": str(1 + secrets.randbelow(100)),
    }


@contextmanager
def own_network() -> Iterator[list[str]]:
    """Yield what to put before a command to run it in a new network; nothing if there is none."""
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    unshare = ["unshare", "--net", *([] if is_root else ["--map-root-user"])]
    try:
        holder = subprocess.Popen(
            [*unshare, sys.executable, "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    except FileNotFoundError:
        yield []
        return
    with holder:
        as_user = [] if is_root else ["--user", "--preserve-credentials"]
        is_up = holder.stdout and holder.stdout.readline()
        yield ["nsenter", f"--target={holder.pid}", "--net", *as_user] if is_up else []


def _hold_the_network() -> None:
    import fcntl

    with socket.socket() as handle:  # `ip` is not in ROS's Docker images
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))
    os.write(sys.stdout.fileno(), b"up\n")
    sys.stdin.read()


if __name__ == "__main__":
    _hold_the_network()
