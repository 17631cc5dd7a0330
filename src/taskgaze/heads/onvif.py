"""PTZ cameras that speak ONVIF, through onvif-zeep-async."""

import asyncio
import logging
import os
from collections.abc import Awaitable
from math import degrees, radians
from typing import Any, Literal, TypeVar

from pydantic import Field, model_validator

from taskgaze.errors import needs_extra
from taskgaze.heads.protocols import DriverSettings, HeadError
from taskgaze.robot import HeadSettings

GENERIC_SPACE = "http://www.onvif.org/ver10/tptz/PanTiltSpaces/PositionGenericSpace"
LOGIN_TIMEOUT_S = 20.0  # the client first parses ONVIF's schemas, which is slow on a small board
_FURTHEST = 1.05  # a head at its end stop may read a little past it

Result = TypeVar("Result")


class OnvifSettings(DriverSettings):
    """The `onvif` driver."""

    host: str = Field(pattern=r"^[\w.:%-]+$", description="The camera's name or IP address.")
    port: int = Field(80, gt=0, lt=65_536, description="Its ONVIF port.")
    username: str = Field("", description="An ONVIF account, which may differ from the web one.")
    password: str = Field("", repr=False, description="In quotes.")
    pan_range_deg: tuple[float, float] = Field(description="Its pan at ONVIF's -1 and at +1.")
    tilt_range_deg: tuple[float, float] = Field(description="Its tilt at ONVIF's -1 and at +1.")
    pan_sign: Literal[1, -1] = Field(-1, description="ONVIF counts pan to the right.")
    rate_hz: float = Field(20.0, ge=1, le=500, description="Commands and readings a second.")
    timeout_s: float = Field(2.0, gt=0, le=60, description="How long an answer may take.")

    @model_validator(mode="after")
    def _require_travel(self) -> "OnvifSettings":
        if any(first == last for first, last in (self.pan_range_deg, self.tilt_range_deg)):
            raise ValueError("give pan_range_deg and tilt_range_deg two different angles each")
        return self


class OnvifHead:
    """An ONVIF camera.

    Streams absolute moves, each of which overrides the last.

    `MoveStatus` is never consulted, because some firmware reports `MOVING` for ever.
    """

    Settings = OnvifSettings

    def __init__(self, settings: OnvifSettings, head: HeadSettings) -> None:
        # On import the client sets up logging for the whole process, unless that has been done.
        logging.root.addHandler(placeholder := logging.NullHandler())
        try:
            with needs_extra("onvif", "The onvif driver"):
                from onvif import ONVIFCamera
        finally:
            logging.root.removeHandler(placeholder)
        self._settings, self._client_class = settings, ONVIFCamera
        self._loop: asyncio.AbstractEventLoop | None = None
        self._client: Any = None
        self._ptz: Any = None
        self._profile: dict[str, str] = {}

    def open(self) -> None:
        self.close()
        self._loop = asyncio.new_event_loop()
        self._wait(self._log_in(), LOGIN_TIMEOUT_S + self._settings.timeout_s)
        self._wait(self._ptz.Stop({**self._profile, "PanTilt": True, "Zoom": False}))

    def read(self) -> tuple[float, float]:
        status = self._wait(self._ptz.GetStatus(self._profile))
        place = status.Position and status.Position.PanTilt
        if not _is_generic(place):
            raise HeadError("The ONVIF camera does not report its pose in the generic space.")
        pan_range_deg, tilt_range_deg = self._settings.pan_range_deg, self._settings.tilt_range_deg
        return _to_rad(place.x, *pan_range_deg), _to_rad(place.y, *tilt_range_deg)

    def move(self, pan_rad: float, tilt_rad: float) -> None:
        place = {
            "x": _to_generic(pan_rad, *self._settings.pan_range_deg),
            "y": _to_generic(tilt_rad, *self._settings.tilt_range_deg),
            "space": GENERIC_SPACE,
        }
        self._wait(self._ptz.AbsoluteMove({**self._profile, "Position": {"PanTilt": place}}))

    def close(self) -> None:
        loop, client, self._loop, self._client = self._loop, self._client, None, None
        if loop:
            if client:
                loop.run_until_complete(client.close())
            loop.close()

    async def _log_in(self) -> None:
        settings = self._settings
        proxies = {
            key: os.environ[key] for key in os.environ.keys() & {"http_proxy", "https_proxy"}
        }
        self._client = self._client_class(
            settings.host,
            settings.port,
            settings.username,
            settings.password,
            no_cache=True,
            adjust_time=True,  # a camera with a wrong clock would refuse the login
            nat_override=True,  # the login goes to this host only, whatever address it advertises
        )
        os.environ.update(proxies)  # the client has just removed them
        await self._client.update_xaddrs()
        profiles = await (await self._client.create_media_service()).GetProfiles()
        if not (tokens := [each.token for each in profiles if each.PTZConfiguration]):
            raise HeadError("The ONVIF camera has no profile that can pan and tilt.")
        self._profile = {"ProfileToken": tokens[0]}
        self._ptz = await self._client.create_ptz_service()

    def _wait(self, call: Awaitable[Result], timeout_s: float | None = None) -> Result:
        from aiohttp import ClientError
        from onvif import ONVIFError
        from zeep.exceptions import Error as SoapError

        if self._loop is None:
            raise HeadError("The head is not connected.")
        camera = f"The ONVIF camera at {self._settings.host}:{self._settings.port}"
        try:
            limited = asyncio.wait_for(call, timeout_s or self._settings.timeout_s)
            return self._loop.run_until_complete(limited)
        except (asyncio.TimeoutError, ClientError, OSError) as error:
            raise HeadError(f"{camera} does not answer. Check its power and address.") from error
        except (ONVIFError, SoapError) as error:
            details = (
                f"{error} {getattr(error, 'subcodes', '')} {getattr(error, 'status_code', '')}"
            )
            if "authori" in details.lower() or details.endswith(" 401"):
                raise HeadError(
                    f"{camera} refuses the login. Check the username, and the password (in quotes)."
                ) from error
            raise HeadError(f"{camera} refuses: {str(error).splitlines()[0][:200]}") from error


def _is_generic(place: Any) -> bool:
    """A pose may leave its space unnamed, and degrees must not pass for -1 to 1."""
    return (
        place is not None
        and place.space in (None, GENERIC_SPACE)
        and all(each is not None and abs(each) <= _FURTHEST for each in (place.x, place.y))
    )


def _to_rad(generic: float, first_deg: float, last_deg: float) -> float:
    return radians(first_deg + (generic + 1) / 2 * (last_deg - first_deg))


def _to_generic(angle_rad: float, first_deg: float, last_deg: float) -> float:
    generic = 2 * (degrees(angle_rad) - first_deg) / (last_deg - first_deg) - 1
    return round(min(max(generic, -1.0), 1.0), 6)  # cameras fault instead of clamping
