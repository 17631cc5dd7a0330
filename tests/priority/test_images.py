import numpy as np
import PIL.Image
import pytest

from taskgaze import InputError
from taskgaze.priority.images import as_rgb, image_shape, read_image
from tests.priority.displays import clutter

RGB = clutter(0, (48, 64))
GREY = RGB[..., 0]


@pytest.mark.parametrize("suffix", [".png", ".tif", ".pgm"])
@pytest.mark.parametrize("pixels", [GREY, GREY * np.uint16(257)], ids=["8 bits", "16 bits"])
def test_grey_keeps_its_levels(tmp_path, suffix, pixels):
    PIL.Image.fromarray(pixels).save(file := tmp_path / f"grey{suffix}")
    assert np.array_equal(read_image(file), np.dstack([GREY] * 3))


def test_what_is_transparent_shows_as_white(tmp_path):
    pixels = np.uint8([[[200, 0, 0, 255], [200, 0, 0, 0], [0, 0, 0, 51]]])
    PIL.Image.fromarray(pixels).save(file := tmp_path / "clear.png")
    assert read_image(file).tolist() == [[[200, 0, 0], [255, 255, 255], [204, 204, 204]]]


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".tif", ".webp"])
@pytest.mark.parametrize(("orientation", "turns"), [(3, 2), (6, -1), (8, 1)])
def test_a_photograph_is_turned_upright(tmp_path, suffix, orientation, turns):
    (exif := PIL.Image.Exif())[0x0112] = orientation
    PIL.Image.fromarray(RGB).save(file := tmp_path / f"turned{suffix}", exif=exif)
    upright = np.rot90(RGB, turns)
    assert np.abs(read_image(file).astype(int) - upright).mean() < 6
    assert image_shape(file) == upright.shape[:2]


@pytest.mark.parametrize("suffix", [".png", ".jpg", ".bmp", ".gif", ".webp"])
def test_a_truncated_file_is_named(tmp_path, suffix):
    PIL.Image.fromarray(clutter(0)).save(file := tmp_path / f"cut{suffix}")
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    with pytest.raises(InputError, match=f"cut{suffix}: truncated or damaged"):
        read_image(file)


@pytest.mark.parametrize("side_px", [9_000, 12_000, 60_000])
def test_an_oversized_file_is_refused_from_its_header(tmp_path, side_px):
    (file := tmp_path / "huge.pgm").write_bytes(f"P5 {side_px} {side_px} 255\n".encode())
    with pytest.raises(InputError, match="limit of 64 megapixels"):
        read_image(file)


def test_arrays_of_other_kinds_are_converted_or_refused():
    assert np.array_equal(as_rgb(RGB / 255), RGB)
    for wrong in (RGB * 1.0, RGB.astype(int), RGB.transpose(2, 0, 1), RGB[:0], RGB * np.nan):
        with pytest.raises(InputError, match="give"):
            as_rgb(wrong)
