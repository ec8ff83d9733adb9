"""Every form of a picture loads as the clean one does, and every bad file gets one line."""

import io
import os
import random
import struct
import zlib
from pathlib import Path

import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

from cheney.vision.sources import pictures
from cheney.vision.sources.inputs import FileError
from cheney.vision.sources.pictures import load_picture

SAMPLES = Path(__file__).parent / "samples"
FORMATS = ["JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "AVIF", "PPM"]


def quarters(width=96, height=64):
    """Red, green, blue and grey quarters: any turn, flip or swap of channels shows."""
    colours = np.array([[(200, 30, 40), (30, 160, 60)], [(40, 60, 200), (120, 120, 120)]], np.uint8)
    return Image.fromarray(colours).resize((width, height), Image.Resampling.NEAREST)


def noise(width, height):
    return Image.fromarray(np.random.default_rng(1).integers(0, 256, (height, width, 3), np.uint8))


def bgr(image):
    return np.asarray(image.convert("RGB"))[..., ::-1]


def encoded(image, name, **options):
    image.save(buffer := io.BytesIO(), name, **options)
    return buffer.getvalue()


def turned_by(orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    return exif


def assert_looks_like(frame, image):
    assert frame.shape == (image.height, image.width, 3)
    assert frame.dtype == np.uint8
    assert frame.flags.c_contiguous and frame.flags.writeable
    assert np.abs(frame.astype(int) - bgr(image)).mean() < 4


@pytest.fixture
def load(tmp_path):
    def load_bytes(data, name="picture.jpg"):
        (tmp_path / name).write_bytes(data)
        return load_picture(tmp_path / name)

    return load_bytes


@pytest.mark.parametrize("name", FORMATS)
def test_a_format_is_known_by_its_content(load, name):
    assert_looks_like(load(encoded(quarters(), name), "Пики ♠ 手品.TXT"), quarters())


@pytest.mark.parametrize("size", [(7, 5), (5, 7), (6, 6), (1, 9), (9, 1), (701, 599), (599, 701)])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_gives_exactly_what_a_viewer_shows(load, orientation, size):
    data = encoded(noise(*size), "PNG", exif=turned_by(orientation), compress_level=0)
    shown = ImageOps.exif_transpose(Image.open(io.BytesIO(data)))
    assert np.array_equal(load(data), bgr(shown))


@pytest.mark.parametrize("name", ["JPEG", "WEBP", "TIFF", "AVIF"])
@pytest.mark.parametrize("orientation", [3, 6])
def test_a_picture_is_turned_once_in_every_format(load, name, orientation):
    stored = quarters().rotate({3: 180, 6: 90}[orientation], expand=True)
    assert_looks_like(load(encoded(stored, name, exif=turned_by(orientation))), quarters())


@pytest.mark.parametrize("name", ["upright", "turned", "ten-bit", "alpha"])
def test_heic(name):
    assert_looks_like(load_picture(SAMPLES / f"{name}.heic"), quarters())


def test_a_picture_is_turned_although_another_tag_has_the_wrong_type(load):
    orientation = struct.pack("<HHIHH", ExifTags.Base.Orientation, 3, 1, 6, 0)
    resolution_as_text = struct.pack("<HHI4s", ExifTags.Base.XResolution, 2, 3, b"72")
    exif = b"Exif\0\0II*\0" + struct.pack("<IH", 8, 2) + orientation + resolution_as_text + bytes(4)
    stored = quarters().transpose(Image.Transpose.ROTATE_90)
    assert_looks_like(load(encoded(stored, "JPEG", exif=exif)), quarters())


@pytest.mark.parametrize("exif", [turned_by(0), turned_by(9), b"Exif\x00\x00rubbish"])
@pytest.mark.parametrize("name", ["JPEG", "PNG", "WEBP"])
def test_nonsense_in_the_metadata_is_ignored(load, name, exif):
    assert_looks_like(load(encoded(quarters(), name, exif=exif)), quarters())


@pytest.mark.parametrize(
    ("mode", "name", "options"),
    [
        ("CMYK", "JPEG", {}),
        ("CMYK", "TIFF", {"compression": "tiff_lzw"}),
        ("RGB", "TIFF", {"compression": "tiff_adobe_deflate"}),
        ("RGB", "TIFF", {"compression": "jpeg"}),
        ("RGB", "JPEG", {"progressive": True}),
        ("RGB", "MPO", {"save_all": True, "append_images": [noise(8, 8)]}),
        ("RGB", "PNG", {"save_all": True, "append_images": [noise(96, 64)]}),
        ("RGBA", "PNG", {}),
        ("RGBA", "WEBP", {}),
        ("RGBA", "TIFF", {}),
        ("L", "JPEG", {}),
        ("LA", "PNG", {}),
        ("P", "PNG", {}),
        ("1", "TIFF", {}),
        ("I", "TIFF", {}),
        ("F", "TIFF", {}),
    ],
)
def test_colour_modes(load, mode, name, options):
    image = quarters().convert(mode)
    assert_looks_like(load(encoded(image, name, **options)), image)


@pytest.mark.parametrize("suffix", [".png", ".tiff"])
@pytest.mark.parametrize("mode", ["RGB", "L"])
def test_sixteen_bits_are_scaled_not_clipped(load, mode, suffix):
    image = quarters().convert(mode)
    deep = (bgr(image) if mode == "RGB" else np.asarray(image)).astype(np.uint16) * 257
    assert np.array_equal(load(cv2.imencode(suffix, deep)[1].tobytes()), bgr(image))


def test_what_is_transparent_is_not_seen(load):
    image = quarters().convert("RGBA")
    image.paste((255, 0, 0, 0), (0, 0, 48, 32))
    keyed = encoded(quarters(), "PNG", transparency=(200, 30, 40))
    for frame in load(encoded(image, "PNG")), load(keyed), load(encoded(image, "GIF")):
        assert (frame[:32, :48] == 192).all()
        assert np.array_equal(frame[32:], bgr(quarters())[32:])


@pytest.mark.parametrize("kept", [0.1, 0.5, 0.9])
@pytest.mark.parametrize("name", [*FORMATS, "HEIC", "LZW"])
def test_a_cut_off_file_is_refused_without_noise(load, capfd, name, kept):
    if name == "HEIC":
        data = (SAMPLES / "upright.heic").read_bytes()
    elif name == "LZW":
        data = encoded(noise(96, 64), "TIFF", compression="tiff_lzw")
    else:
        data = encoded(noise(96, 64), name)
    with pytest.raises(FileError, match=r"picture\.jpg: .*cut off"):
        load(data[: int(len(data) * kept)])
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"", "a.jpg", "empty"),
        (b"Bicycle Maiden backs", "a.jpg", "not a picture"),
        (b"%!PS-Adobe-3.0 EPSF-3.0", "a.png", "not a picture"),
        ((SAMPLES / "clip.mp4").read_bytes(), "a.jpg", "a video"),
        (encoded(quarters(), "TIFF"), "a.DNG", "raw file"),
    ],
    ids=["empty", "text", "postscript", "video", "raw"],
)
def test_the_cause_is_named(load, data, name, cause):
    with pytest.raises(FileError, match=f"{name}: .*{cause}"):
        load(data, name)


def test_what_is_not_a_file(tmp_path):
    with pytest.raises(FileError, match=r"two\\nlines\.jpg: no such file"):
        load_picture(tmp_path / "two\nlines.jpg")
    with pytest.raises(FileError, match="not an ordinary file"):
        load_picture(tmp_path)
    if hasattr(os, "mkfifo"):
        os.mkfifo(tmp_path / "pipe.jpg")
        with pytest.raises(FileError, match="not an ordinary file"):
            load_picture(tmp_path / "pipe.jpg")


@pytest.mark.parametrize("side", [11_000, 60_000])
def test_the_pixel_limit_is_judged_from_the_header(load, side):
    data = bytearray(encoded(quarters(), "PNG"))
    data[16:24] = struct.pack(">II", side, side)
    data[29:33] = struct.pack(">I", zlib.crc32(data[12:29]))
    with pytest.raises(FileError, match="limit of 110 megapixels"):
        load(bytes(data))


@pytest.mark.parametrize("name", ["JPEG", "PNG", "WEBP", "GIF"])
def test_scrambled_bytes_give_a_frame_or_one_line(load, monkeypatch, name):
    monkeypatch.setattr(pictures, "PIXEL_LIMIT", 100_000)
    chance = random.Random(name)
    for _ in range(40):
        data = bytearray(encoded(quarters(), name))
        for _ in range(3):
            data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            assert load(bytes(data)).shape[2] == 3
        except FileError as error:
            assert "picture.jpg: " in str(error) and "\n" not in str(error)
