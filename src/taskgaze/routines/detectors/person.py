"""Finding people and everyday objects, with DETR or YOLOX. Neither needs torch."""

from pathlib import Path

from pydantic import Field

from taskgaze.arrays import Array, Image
from taskgaze.geometry.lens import Lens
from taskgaze.geometry.view import View
from taskgaze.robot import Context
from taskgaze.routines.detectors.boxes import best_boxes, label_for
from taskgaze.routines.detectors.detr import Detr
from taskgaze.routines.detectors.grid_network import GridNetwork
from taskgaze.routines.detectors.weights import Weights
from taskgaze.routines.protocols import Findings
from taskgaze.settings import RelativePath, Settings

DETR = Weights(
    "detr-resnet-50.safetensors",
    "https://huggingface.co/facebook/detr-resnet-50/resolve/main/model.safetensors",
    "830f5e2eeaada8c8c8281779dcc8ab12833972eb8514ed0a35be6c1d4420ad81",
)

COCO_CLASSES = (  # noqa: SIM905 (a list would take 80 lines)
    "person,bicycle,car,motorcycle,airplane,bus,train,truck,boat,traffic light,fire hydrant,"
    "stop sign,parking meter,bench,bird,cat,dog,horse,sheep,cow,elephant,bear,zebra,giraffe,"
    "backpack,umbrella,handbag,tie,suitcase,frisbee,skis,snowboard,sports ball,kite,baseball bat,"
    "baseball glove,skateboard,surfboard,tennis racket,bottle,wine glass,cup,fork,knife,spoon,bowl,"
    "banana,apple,sandwich,orange,broccoli,carrot,hot dog,pizza,donut,cake,chair,couch,"
    "potted plant,bed,dining table,toilet,tv,laptop,mouse,remote,keyboard,cell phone,microwave,"
    "oven,toaster,sink,refrigerator,book,clock,vase,scissors,teddy bear,hair drier,toothbrush"
).split(",")


class PersonSettings(Settings):
    """The `person` detector."""

    model: RelativePath | None = Field(
        None, description="A YOLOX .onnx file, or DETR's safetensors; else DETR, downloaded once."
    )
    min_score: float | None = Field(
        None, gt=0, lt=1, description="Less certain boxes are dropped; by default the model's own."
    )
    size_px: int = Field(416, ge=64, le=2048, description="Longer side of the image it examines.")


class PersonDetector:
    """Serves each tracked label that is a COCO class. If none is, it finds people."""

    Settings = PersonSettings

    def __init__(self, settings: PersonSettings, context: Context) -> None:
        self._classes = {
            label: COCO_CLASSES.index(name)
            for label in context.labels
            if (name := label.lower().replace("_", " ")) in COCO_CLASSES
        } or {label_for("person", context.labels): 0}
        file = settings.model or DETR.path()
        self._network = (
            _Yolox(file, context.camera.lens, settings.size_px)
            if file.suffix.lower() == ".onnx"
            else Detr(file, settings.size_px)
        )
        self._min_score = settings.min_score or self._network.usual_min_score

    def measure(self, rgb: Image, view: View) -> Findings:
        (boxes_px, chances), detections = self._network.predict(rgb), []
        for label, index in self._classes.items():
            detections += best_boxes(label, boxes_px, chances[:, index], self._min_score)
        return Findings(detections)


class _Yolox:
    """Ge et al. 2021, as its makers export it to ONNX."""

    usual_min_score = 0.4

    def __init__(self, file: Path, lens: Lens, size_px: int) -> None:
        self._network = GridNetwork(file, [["output"]], lens, size_px, padding=114)

    def predict(self, rgb: Image) -> tuple[Array, Array]:
        (cells,) = self._network.run(rgb)  # a row is the box, its objectness, then each class
        return self._network.boxes_px(cells), cells[:, 4:5] * cells[:, 5:]
