"""The part of `cv2` that the worker's modules use, over OpenCV.js. The site serves it as `cv2`.

Arithmetic on whole arrays is left to numpy, which saves copying them.
"""

import weakref
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pocket.worker.bridge import address, call

Array = NDArray[Any]
Size = Sequence[int]
Colour = float | Sequence[float]

BORDER_CONSTANT, BORDER_REPLICATE = 0, 1
INTER_NEAREST, INTER_LINEAR, INTER_AREA, WARP_INVERSE_MAP = 0, 1, 3, 16
COLOR_BGR2GRAY, TM_SQDIFF, TM_CCORR, LINE_8 = 6, 0, 2, 8

_OUT = {"out": True}
_DEPTHS = {"u1": "8U", "i4": "32S", "f4": "32F", "f8": "64F"}
_KEEP_FROM_BYTES = 400_000
_RANSAC_TRIALS = 200
_kept: set[int] = set()


def _mat(array: Array, **more: object) -> dict[str, object]:
    """Describe a contiguous array. The caller keeps it alive."""
    rows, columns, channels = (*array.shape, 1, 1)[:3]
    kind = f"CV_{_DEPTHS[array.dtype.str[1:]]}C{channels}"
    return {"mat": [address(array), rows, columns, kind], **more}


def _opencv(name: str, *arguments: object) -> tuple[Any, list[Array]]:
    """Call a function with its C++ arguments. Gives what it returns, and each `_OUT`."""
    held = [np.ascontiguousarray(a) if isinstance(a, np.ndarray) else a for a in arguments]
    return call("opencv", name, [_mat(a) if isinstance(a, np.ndarray) else a for a in held])


def _made(name: str, *arguments: object) -> Array:
    return _opencv(name, *arguments)[1][0]


def _source(picture: Array) -> object:
    """A large picture is cropped many times, so OpenCV keeps its copy, and it is made read-only."""
    if picture.nbytes < _KEEP_FROM_BYTES or not (
        picture.flags.owndata and picture.flags.c_contiguous
    ):
        return picture
    if (key := id(picture)) not in _kept:
        _kept.add(key)
        picture.flags.writeable = False
        weakref.finalize(picture, _forget, key)
    return _mat(picture, keep=key)


def _forget(key: int) -> None:
    _kept.remove(key)
    call("forget", key)


def _size(size: Size) -> dict[str, int]:
    return {"width": int(size[0]), "height": int(size[1])}


def _point(point: Sequence[float]) -> dict[str, float]:
    return {"x": point[0], "y": point[1]}


def _points(points: Array, kind: type = np.float32) -> Array:
    return np.ascontiguousarray(points, kind).reshape(-1, 1, 2)


def _scalar(colour: Colour) -> list[float]:
    return [*np.atleast_1d(colour).tolist(), 0, 0, 0][:4]


def _draw(name: str, picture: Array, *arguments: object) -> Array:
    if not (picture.flags.writeable and picture.flags.c_contiguous):
        raise ValueError("Only a contiguous picture that can be written can be drawn on.")
    picture[...] = _made(name, _mat(picture, out=True), *arguments)
    return picture


def resize(src: Array, dsize: Size, *, interpolation: int = INTER_LINEAR) -> Array:
    return _made("resize", _source(src), _OUT, _size(dsize), 0, 0, interpolation)


def warpAffine(
    src: Array, M: Array, dsize: Size, dst: None = None, flags: int = 1, borderMode: int = 0
) -> Array:
    return _made("warpAffine", _source(src), _OUT, M, _size(dsize), flags, borderMode)


def warpPerspective(
    src: Array, M: Array, dsize: Size, dst: None = None, flags: int = 1, borderMode: int = 0
) -> Array:
    return _made("warpPerspective", _source(src), _OUT, M, _size(dsize), flags, borderMode)


def remap(
    src: Array, map1: Array, map2: Array, interpolation: int, dst: None = None, borderMode: int = 0
) -> Array:
    return _made("remap", _source(src), _OUT, map1, map2, interpolation, borderMode)


def cvtColor(src: Array, code: int) -> Array:
    return _made("cvtColor", _source(src), _OUT, code)


def convertScaleAbs(src: Array, *, alpha: float = 1) -> Array:
    return _made("convertScaleAbs", src, _OUT, alpha)


def GaussianBlur(src: Array, ksize: Size, sigmaX: float) -> Array:
    return _made("GaussianBlur", src, _OUT, _size(ksize), sigmaX)


def blur(src: Array, ksize: Size) -> Array:
    return _made("blur", src, _OUT, _size(ksize))


def dilate(src: Array, kernel: Array) -> Array:
    return _made("dilate", src, _OUT, kernel)


def erode(src: Array, kernel: Array) -> Array:
    return _made("erode", src, _OUT, kernel)


def matchTemplate(image: Array, templ: Array, method: int) -> Array:
    return _made("matchTemplate", image, templ, _OUT, method)


def fillConvexPoly(img: Array, points: Array, color: Colour, *, shift: int = 0) -> Array:
    return _draw("fillConvexPoly", img, _points(points, np.int32), _scalar(color), LINE_8, shift)


def polylines(
    img: Array,
    pts: Sequence[Array],
    isClosed: bool,
    color: Colour,
    thickness: int,
    *,
    shift: int = 0,
) -> Array:
    lines = [_points(line, np.int32) for line in pts]
    style = isClosed, _scalar(color), thickness, LINE_8, shift
    return _draw("polylines", img, {"mats": [_mat(line) for line in lines]}, *style)


def getPerspectiveTransform(src: Array, dst: Array) -> Array:
    return _made("getPerspectiveTransform", _points(src), _points(dst))


def getRotationMatrix2D(center: Sequence[float], angle: float, scale: float) -> Array:
    return _made("getRotationMatrix2D", _point(center), angle, scale)


def findHomography(srcPoints: Array, dstPoints: Array) -> tuple[Array | None, Array]:
    found = _made("findHomography", _points(srcPoints), _points(dstPoints))
    return found if found.size else None, np.full((len(srcPoints), 1), found.size > 0, np.uint8)


def perspectiveTransform(src: Array, m: Array) -> Array:
    return _made("perspectiveTransform", src, _OUT, m)


def contourArea(contour: Array) -> float:
    return float(_opencv("contourArea", _points(contour))[0])


def intersectConvexConvex(p1: Array, p2: Array) -> tuple[float, Array]:
    area, (shared,) = _opencv("intersectConvexConvex", _points(p1), _points(p2), _OUT)
    return float(area or 0), shared


def minAreaRect(points: Array) -> tuple[tuple[float, ...], tuple[float, ...], float]:
    box = _opencv("minAreaRect", _points(points))[0]
    centre, size = box["center"], box["size"]
    return (centre["x"], centre["y"]), (size["width"], size["height"]), box["angle"]


def calcOpticalFlowPyrLK(
    prevImg: Array, nextImg: Array, prevPts: Array, nextPts: Array, *, winSize: Size, maxLevel: int
) -> tuple[Array, Array, Array]:
    given = prevImg, nextImg, _points(prevPts), _OUT, _OUT, _OUT, _size(winSize), maxLevel
    ends, found, errors = _opencv("calcOpticalFlowPyrLK", *given)[1]
    return ends.reshape(prevPts.shape), found.reshape(-1, 1), errors.reshape(-1, 1)


def goodFeaturesToTrack(
    image: Array, maxCorners: int, qualityLevel: float, minDistance: float, *, mask: Array
) -> Array | None:
    image, mask = np.ascontiguousarray(image), np.ascontiguousarray(mask)
    found = call("features", _mat(image), _mat(mask), maxCorners, qualityLevel, minDistance)[0]
    return _points(found) if found else None


def estimateAffinePartial2D(
    from_: Array, to: Array, *, ransacReprojThreshold: float
) -> tuple[Array | None, Array]:
    """OpenCV.js lacks it. In complex numbers the model is a line, which RANSAC fits to pairs."""
    starts, ends = (_points(points, np.float64).view(complex).ravel() for points in (from_, to))
    first, second = np.triu_indices(len(starts), 1)
    first, second = (n[:: len(first) // _RANSAC_TRIALS + 1] for n in (first, second))
    with np.errstate(all="ignore"):
        slopes = (ends[first] - ends[second]) / (starts[first] - starts[second])
        guesses = ends[first, None] + slopes[:, None] * (starts - starts[first, None])
        fitting = np.abs(guesses - ends) <= ransacReprojThreshold
    if not fitting.any():
        return None, np.zeros((len(starts), 1), np.uint8)
    fits = fitting[fitting.sum(axis=1).argmax()]
    starts, ends = starts[fits], ends[fits]
    centred = starts - starts.mean()
    slope = (centred.conj() * ends).sum() / (np.abs(centred) ** 2).sum()
    shift = ends.mean() - slope * starts.mean()
    model = [[slope.real, -slope.imag, shift.real], [slope.imag, slope.real, shift.imag]]
    return np.array(model), fits.astype(np.uint8)[:, None]


def _suppress_rotated(
    bboxes: Sequence[object], scores: Sequence[float], score_threshold: float, nms_threshold: float
) -> list[int]:
    return list(call("suppress", bboxes, scores, score_threshold, nms_threshold)[0])


dnn = SimpleNamespace(NMSBoxesRotated=_suppress_rotated)


def flip(src: Array, flipCode: int) -> Array:
    return _made("flip", src, _OUT, flipCode)


def copyMakeBorder(src: Array, top: int, bottom: int, left: int, right: int, kind: int) -> Array:
    return _made("copyMakeBorder", src, _OUT, top, bottom, left, right, kind)


def split(m: Array) -> list[Array]:
    return [np.ascontiguousarray(m[..., channel]) for channel in range(m.shape[2])]


def merge(mv: Sequence[Array]) -> Array:
    planes = [plane for one in mv for plane in np.atleast_3d(one).transpose(2, 0, 1)]
    merged = np.empty((*planes[0].shape, len(planes)), planes[0].dtype)
    for channel, plane in enumerate(planes):  # twice as quick as dstack
        merged[..., channel] = plane
    return merged


def min(src1: Array, src2: Array) -> Array:
    return np.asarray(np.minimum(src1, src2))


def max(src1: Array, src2: Array) -> Array:
    return np.asarray(np.maximum(src1, src2))


def absdiff(src1: Array, src2: Array) -> Array:
    return np.asarray(max(src1, src2) - min(src1, src2))


def subtract(src1: Array, src2: Array) -> Array:
    return np.asarray(src1 - (min(src1, src2) if src1.dtype == np.uint8 else src2))
