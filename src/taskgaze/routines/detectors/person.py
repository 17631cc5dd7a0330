"""Finding people and everyday objects with YOLOX (Ge et al. 2021; Apache-2.0). No torch."""

from pydantic import Field

from taskgaze.arrays import Image
from taskgaze.geometry.view import View
from taskgaze.robot import Context
from taskgaze.routines.detectors.boxes import best_boxes, label_for
from taskgaze.routines.detectors.grid_network import GridNetwork
from taskgaze.routines.detectors.weights import Weights
from taskgaze.routines.protocols import Findings
from taskgaze.settings import RelativePath, Settings

YOLOX_NANO = Weights(
    "https://github.com/Megvii-BaseDetection/YOLOX/releases/download/0.1.1rc0/yolox_nano.onnx",
    "c789161ed43c8269fcd4e67c67eeeb4e80c622da2eb296a20bc6007bd18a0b7d",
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

    model: RelativePath | None = Field(None, description="A YOLOX ONNX file; else downloaded once.")
    min_score: float = Field(0.4, gt=0, lt=1, description="Less certain boxes are dropped.")
    size_px: int = Field(416, ge=64, le=2048, description="Longer side of the image it examines.")


class PersonDetector:
    """Serves each tracked label that is a COCO class. If none is, it finds people."""

    Settings = PersonSettings

    def __init__(self, settings: PersonSettings, context: Context) -> None:
        self._min_score = settings.min_score
        self._classes = {
            label: COCO_CLASSES.index(name)
            for label in context.labels
            if (name := label.lower().replace("_", " ")) in COCO_CLASSES
        } or {label_for("person", context.labels): 0}
        file, lens = settings.model or YOLOX_NANO.path(), context.camera.lens
        self._network = GridNetwork(file, [["output"]], lens, settings.size_px, padding=114)

    def measure(self, rgb: Image, view: View) -> Findings:
        (cells,) = self._network.run(rgb)  # a row is the box, its objectness, then each class
        boxes_px, detections = self._network.boxes_px(cells), []
        for label, index in self._classes.items():
            scores = cells[:, 4] * cells[:, 5 + index]
            detections += best_boxes(label, boxes_px, scores, self._min_score)
        return Findings(detections)
