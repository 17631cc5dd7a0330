"""What the drivers that talk over a byte link share."""

import time
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import Annotated

from pydantic import AfterValidator, Field

from taskgaze.heads.links import Link, check_port, open_link
from taskgaze.heads.protocols import DriverSettings, HeadError

ATTEMPTS = 3  # noise on the line can spoil a question or its answer


class LinkSettings(DriverSettings):
    """Where the head is plugged in."""

    port: Annotated[str, AfterValidator(check_port)] = Field(
        description="A serial port, tcp://HOST:PORT or udp://HOST:PORT."
    )
    baud: int = Field(9600, gt=0, le=12_000_000, description="The serial port's speed.")
    timeout_s: float = Field(0.1, gt=0, le=10, description="How long an answer may take.")


class LinkedHead:
    """Owns the link. Subclasses say what to send, and which baud rates their make can have."""

    usual_bauds: tuple[int, ...] = ()

    def __init__(self, settings: LinkSettings) -> None:
        self._link_settings = settings
        self._link: Link | None = None

    @property
    def link(self) -> Link:
        """The open link."""
        if self._link is None:
            raise HeadError("The head is not connected.")
        return self._link

    def close(self) -> None:
        link, self._link = self._link, None
        if link:
            link.close()

    def search(self) -> str | None:
        """Listen at each usual baud rate, without moving anything, and say what answers."""
        if "://" in self._link_settings.port:
            return None
        for baud in dict.fromkeys([self._link_settings.baud, *self.usual_bauds]):
            with suppress(HeadError), closing(self):
                self._connect(baud)
                if found := self._identify():
                    return f"With `baud: {baud}`, {found}."
        return None

    def _identify(self) -> str | None:
        """Ask harmless questions; describe what answered."""
        raise NotImplementedError

    def _connect(self, baud: int | None = None, udp_reply_port: int = 0) -> None:
        self.close()
        settings = self._link_settings
        self._link = open_link(settings.port, baud or settings.baud, udp_reply_port)

    def _arrivals(self) -> Iterator[bytes]:
        """Yield what arrives until the time for an answer is up."""
        deadline_s, late = time.monotonic() + self._link_settings.timeout_s, False
        while not late:
            late = time.monotonic() > deadline_s  # one last read, in case this thread was held up
            yield self.link.read()

    def _settle(self, attempt: int) -> None:
        """Discard a repeated question's other answer, which could pass for the next one's."""
        if attempt:
            for _ in self._arrivals():
                pass

    def _silence(self, who: str, also: str = "") -> HeadError:
        settings = self._link_settings
        at = "" if "://" in settings.port else f" at {settings.baud} baud"
        return HeadError(
            f"{who} does not answer on {settings.port}{at}. "
            f"Check its power, the cable{also} and the {'baud rate' if at else 'address'}."
        )
