"""A readout with all that is needed to use it, and the safetensors file that holds them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from taskgaze.errors import InputError
from taskgaze.files import atomic
from taskgaze.priority.fitted import SHIPPED
from taskgaze.priority.learned.cues import cue_count
from taskgaze.priority.learned.pretrained import best_device
from taskgaze.priority.learned.readout import Committee, Readout
from taskgaze.priority.protocols import TargetKind
from taskgaze.settings import Settings

FILE_NAMES = {
    "none": "learned.safetensors",
    "text": "learned-text.safetensors",
    "template": "learned-template.safetensors",
}


class Design(Settings):
    """What a readout was fitted for, and on top of what.

    Attributes:
        kind: The kind of target.
        backbone: A DINOv2 model's name on the hub, or its folder.
        layers: The backbone's layers that are read.
        patches: How many patches cover an image, whatever its shape.
        channels: The length of a patch's features, over all those layers.
        widths: The channels in which each member of the readout takes in those features.
        centre_bias: A pull to the centre on top of the fitted one.
    """

    format_version: Literal[1] = 1
    kind: TargetKind = "none"
    backbone: str = "facebook/dinov2-small"
    layers: tuple[Annotated[int, Field(ge=1, le=64)], ...] = Field((6, 8, 10), min_length=1)
    patches: int = Field(520, ge=16, le=4096)
    channels: int = Field(3 * 384, ge=1, le=16_384)
    widths: tuple[Annotated[int, Field(ge=0, le=256)], ...] = Field(
        (64,), min_length=1, max_length=8
    )
    centre_bias: float = Field(0.0, ge=0, le=20)


@dataclass(frozen=True)
class Fitted:
    """A design and its readout."""

    design: Design
    readout: Committee

    @classmethod
    def fresh(cls, design: Design) -> "Fitted":
        """Start with random weights."""
        cues = cue_count(design.kind, len(design.layers))
        readout = Committee(Readout(design.channels, cues, width) for width in design.widths)
        return cls(design, readout.to(best_device()))

    def save(self, file: Path) -> None:
        """Write the weights, with the design as their metadata."""
        tensors = {
            name: each.cpu().contiguous() for name, each in self.readout.state_dict().items()
        }
        with atomic(file) as scratch:
            scratch.write_bytes(save(tensors, {"taskgaze": self.design.model_dump_json()}))


def load_readout(file: Path) -> Fitted:
    """Read what `Fitted.save` wrote."""
    try:
        with safe_open(file, "pt") as stored:
            fitted = Fitted.fresh(Design.model_validate_json((stored.metadata() or {})["taskgaze"]))
            names = stored.keys()
            fitted.readout.load_state_dict({name: stored.get_tensor(name) for name in names})
    except OSError as error:
        raise InputError(f"{file}: {error.strerror or 'cannot be read'}.") from error
    except (SafetensorError, KeyError, ValueError, RuntimeError) as error:
        raise InputError(f"{file}: not a file that this `taskgaze train learned` wrote.") from error
    fitted.readout.eval().requires_grad_(False)
    return fitted


def shipped_readout(kind: str) -> Fitted:
    """Read the readout that ships for a kind of target."""
    return load_readout(SHIPPED / FILE_NAMES[kind])
