"""The face and person detectors, on hand-built networks with YuNet's and YOLOX's outputs.

Each takes a red cell of the 16-pixel grid for an object two cells wide and four high.
"""

import hashlib
import http.server
from functools import partial
from threading import Thread

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from taskgaze import InputError
from taskgaze.routines.detectors.weights import Weights
from tests.routines.detectors.detecting import detect

BOX = [0.5, 0.5, np.log(2), np.log(4)]
STRIDES = (8, 16, 32)


def write_network(path, heads, joined=False):
    """`heads` gives each output's channels: a constant, or "red" for the cell's redness."""
    nodes, constants = [], {}
    for name, channels in heads.items():
        for stride in STRIDES:
            out, square = f"{name}_{stride}", [stride, stride]
            redness = np.array([-1, -1, 1]) / 255 * (stride == 16)  # the input is BGR
            weights = [redness * (each == "red") for each in channels]
            constants[f"{out}w"] = np.float32(weights)[..., None, None]
            constants[f"{out}b"] = np.float32([0 if each == "red" else each for each in channels])
            constants[f"{out}s"] = np.int64([1, -1, len(channels)])
            nodes += [
                helper.make_node(
                    "AveragePool", ["x"], [f"{out}p"], kernel_shape=square, strides=square
                ),
                helper.make_node(
                    "Conv", [f"{out}p", f"{out}w", f"{out}b"], [f"{out}c"], kernel_shape=[1, 1]
                ),
                helper.make_node("Transpose", [f"{out}c"], [f"{out}t"], perm=[0, 2, 3, 1]),
                helper.make_node("Reshape", [f"{out}t", f"{out}s"], [out]),
            ]
    outputs = [f"{name}_{stride}" for name in heads for stride in STRIDES]
    if joined:
        nodes.append(helper.make_node("Concat", outputs, outputs := ["output"], axis=1))
    graph = helper.make_graph(
        nodes,
        "redness",
        [helper.make_tensor_value_info("x", TensorProto.FLOAT, [1, 3, 64, 64])],
        [helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "n", "c"]) for name in outputs],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 11)]), path)
    return str(path)


@pytest.fixture
def yunet(tmp_path):
    return write_network(tmp_path / "face.onnx", {"cls": ["red"], "obj": [1], "bbox": BOX})


@pytest.fixture
def yolox(tmp_path):
    classes = [1, *[0] * 14, 0.8, *[0] * 64]  # person, and cat
    return write_network(tmp_path / "person.onnx", {"all": [*BOX, "red", *classes]}, joined=True)


@pytest.fixture
def rgb():
    image = np.zeros((200, 640, 3), np.uint8)
    image[96:128, 320:352, 0] = image[0:32, 0:32, 2] = 255
    return image


def summary(found):
    return [
        (d.label, *np.round([d.u_px, d.v_px, d.width_px, d.height_px, d.score], 2)) for d in found
    ]


def test_a_face_comes_back_in_the_images_own_pixels_under_the_tracked_label(rgb, yunet):
    found = detect(rgb, {"type": "face", "model": yunet, "size_px": 320}, "visitor")
    assert summary(found) == [("visitor", 335.5, 111.5, 64, 128, 1)]


def test_the_person_detector_serves_each_tracked_class(rgb, yolox):
    detector = {"type": "person", "model": yolox, "size_px": 320}
    assert summary(detect(rgb, detector, "person", "Cat", "dog")) == [
        ("person", 335.5, 111.5, 64, 128, 1),
        ("Cat", 335.5, 111.5, 64, 128, 0.8),
    ]
    assert [d.label for d in detect(rgb, detector, "visitor")] == ["visitor"]


def test_overlapping_boxes_count_once(rgb, yolox):
    rgb[128:160, 320:352, 0] = 200
    found = detect(rgb, {"type": "person", "model": yolox, "size_px": 320}, "person")
    assert [round(d.v_px) for d in found] == [112]


def test_a_wrong_model_file_is_named(rgb, yunet, tmp_path):
    for model in (yunet, __file__, str(tmp_path / "missing.onnx"), str(tmp_path)):
        with pytest.raises(InputError, match=r"camera\.detector\.model"):
            detect(rgb, {"type": "person", "model": model}, "person")


def test_weights_are_downloaded_once_and_only_if_they_match(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "*")
    (tmp_path / "net.onnx").write_bytes(b"weights")
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/net.onnx"
        good = Weights("net.onnx", url, hashlib.sha256(b"weights").hexdigest())
        with pytest.raises(InputError, match="not the expected file"):
            Weights("net.onnx", url, "0" * 64).path()
        with pytest.raises(InputError, match=r"404.*Save it as"):
            Weights("net.onnx", url + "x", good.sha256).path()
        assert not (tmp_path / "cache").exists()
        good.path()
        server.shutdown()
    assert good.path().read_bytes() == b"weights"
