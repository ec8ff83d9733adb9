"""What a 48-megapixel photo costs: `python -m benchmarks.huge_photo [MORE PICTURES]`.

Runs a whole `cheney read --overlay` on each form of one drawn photo. Its time, less that of the
same command on a small copy, is set beside OpenCV's bare decoding of the same file.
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


def read(path: Path, overlays: Path) -> Cost:
    return cost_of_python("-m", "cheney", "read", path, "--json", "--overlay", overlays)


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        apart(make_photos, folder)
        base = read(folder / "small.jpg", folder / "out")
        print(f"{'2 megapixels':18}{base.peak_megabytes:5.0f} MB  {base.cpu_seconds:.2f} CPU s")
        for path in [*(folder / form for form in FORMS), *map(Path, sys.argv[1:])]:
            cost, decoding = read(path, folder / "out"), cost_of_python("-c", DECODE, path).output
            more = cost.cpu_seconds - base.cpu_seconds
            ratio = f", {more / float(decoding):.2f} × its bare decoding" if decoding else ""
            cards = " ".join(seen["card"] for seen in json.loads(cost.output)["cards"])
            print(f"{path.name:18}{cost.peak_megabytes:5.0f} MB  {more:+.2f} CPU s{ratio}: {cards}")


if __name__ == "__main__":
    main()
