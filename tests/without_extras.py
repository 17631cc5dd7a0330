"""A pytest plug-in for scripts/check-versions alone: a test that imports an extra is skipped."""

import sys

import pytest

EXTRAS = {"onnx", "pybullet", "pybullet_utils", "rclpy", "tokenizers", "torch", "transformers"}


class SkipOnImport:
    @staticmethod
    def find_spec(name, path=None, target=None):
        if name in EXTRAS:
            pytest.skip(f"needs {name}", allow_module_level=True)


sys.meta_path.append(SkipOnImport)
