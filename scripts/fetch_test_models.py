"""Downloads the pretrained models that the tests use, since the tests run with no network."""

from taskgaze.priority.learned.design import Design
from taskgaze.priority.learned.pretrained import DEFAULT_DETECTOR, model_folder
from taskgaze.routines.detectors.person import DETR
from taskgaze.search.deep.resnet import DEFAULT_CLASSIFIER

MODELS = [DEFAULT_DETECTOR, Design().backbone, DEFAULT_CLASSIFIER]

if __name__ == "__main__":
    for name in MODELS:
        print(model_folder(name))
    print(DETR.path())
