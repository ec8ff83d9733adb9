"""What a 48-megapixel photo costs: `python -m benchmarks.huge_photo [MORE PICTURES]`.

Runs a whole `cheney read` on each form of one drawn photo. Its time, less that of the same command
on a small copy, is set beside OpenCV's bare decoding of the file. Memory includes `--overlay`.
"""

import json
import sys
import tempfile
from pathlib import Path

from benchmarks.child import Cost, apart, cost_of_python

FORMS = ("landscape.jpg", "portrait.jpg", "progressive.jpg")
DECODE = """
import sys, time, cv2, numpy
data, start = numpy.fromfile(sys.argv[1], numpy.uint8), time.process_time()
if cv2.imdecode(data, cv2.IMREAD_COLOR) is not None:
    print(time.process_time() - start)
"""


def make_photos(folder: Path) -> None:
    import numpy as np
    from PIL import ExifTags, Image

    from cheney.demo.scenes import row, scene

    small = Image.fromarray(scene(row("3S KD 7C AH"), size=(1600, 1200))[..., ::-1])
    small.save(folder / "small.jpg")
    grain = np.random.default_rng(0).integers(0, 8, (600, 800, 1), np.uint8)  # as a sensor has
    pixels = np.minimum(np.asarray(small.resize((8000, 6000), Image.Resampling.BILINEAR)), 247)
    photo = Image.fromarray(pixels + np.tile(grain, (10, 10, 1)))
    photo.save(folder / "landscape.jpg", quality=90)
    photo.save(folder / "progressive.jpg", quality=90, progressive=True)
    turned = Image.Exif()
    turned[ExifTags.Base.Orientation] = 6
    photo.save(folder / "portrait.jpg", quality=90, exif=turned)


def read(*arguments: object) -> Cost:
    return cost_of_python("-m", "cheney", "read", "--json", *arguments)


def seconds_to_read(path: Path) -> float:
    """The faster of two runs: a busy machine inflates even CPU time."""
    return min(read(path).cpu_seconds for _ in range(2))


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        apart(make_photos, folder)
        base = seconds_to_read(folder / "small.jpg")
        print(f"{'2 megapixels':28}{base:.2f} CPU s")
        for path in [*(folder / form for form in FORMS), *map(Path, sys.argv[1:])]:
            cost, more = read(path, "--overlay", folder / "out"), seconds_to_read(path) - base
            decoding = cost_of_python("-c", DECODE, path).output
            ratio = f", {more / float(decoding):.2f} × its bare decoding" if decoding else ""
            cards = " ".join(seen["card"] for seen in json.loads(cost.output)["cards"])
            print(f"{path.name:17}{cost.peak_megabytes:5.0f} MB  {more:+.2f} CPU s{ratio}: {cards}")


if __name__ == "__main__":
    main()
