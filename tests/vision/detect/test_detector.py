"""`--weights`, with small ONNX files that always find the same boxes."""

import json

import cv2
import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper

from cheney.demo.scenes import row, scene
from cheney.tricks.cards import DECK
from cheney.tricks.notation import parse_cards
from tests.commands import cheney

ON_THE_TABLE, SAID = "3S KD 7C AH 2D", "4S KH 8C AD 2H"
SPELLINGS = {
    "10C": str,
    "Tc": lambda card: str(card.rank).replace("10", "T") + str(card.suit).lower(),
    "ten of clubs": lambda card: card.words,
    "ten_of_clubs": lambda card: card.words.replace(" ", "_"),
    "clubs_ten": lambda card: "_".join(card.words.split(" of ")[::-1]),
}


NAMES = [str(card) for card in DECK]


def predictions(boxes, classes, suppressed=False):
    """A row a box. Boxes are a class, then centre and size in the 1280×720 picture."""
    found = np.zeros((300, 6) if suppressed else (8400, 4 + classes), np.float32)
    for n, (kind, x, y, width, height) in enumerate(boxes):
        x, y, width, height = x / 2, y / 2 + 140, width / 2, height / 2
        if suppressed:
            found[n] = x - width / 2, y - height / 2, x + width / 2, y + height / 2, 0.9, kind
        else:
            found[n, :4], found[n, 4 + kind] = (x, y, width, height), 0.9
    return found


def export(path, outputs, names=NAMES, **metadata):
    values = [numpy_helper.from_array(output[None].astype(np.float32)) for output in outputs]
    graph = helper.make_graph(
        [helper.make_node("Constant", [], [f"o{n}"], value=v) for n, v in enumerate(values)],
        "detector",
        [helper.make_tensor_value_info("images", TensorProto.FLOAT, [1, 3, 640, 640])],
        [
            helper.make_tensor_value_info(f"o{n}", TensorProto.FLOAT, list(value.dims))
            for n, value in enumerate(values)
        ],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    helper.set_model_props(model, {"names": str(dict(enumerate(names))), **metadata})
    onnx.save(model, path)


def detector(path, boxes, names, suppressed=False):
    found = predictions(boxes, len(names), suppressed)
    export(path, [found if suppressed else found.T], names, task="detect")


def boxes_round(part, said=SAID):
    boxes = []
    for placed, card in zip(row(ON_THE_TABLE), parse_cards(said), strict=False):
        (left, top), _, (right, bottom), _ = placed.outline()
        width, height = right - left, bottom - top
        if part == "cards":
            boxes.append((card.number, left + width / 2, top + height / 2, width, height))
            continue
        for x, y in ((0.104, 0.155), (0.896, 0.845)):
            boxes.append((card.number, left + x * width, top + y * height, width / 7, height / 4))
    return boxes


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(weights="own.onnx", cards=ON_THE_TABLE):
        cv2.imwrite("table.png", scene(row(cards)))
        return cheney(f"read table.png --json --weights {weights}")

    return read


def cards_in(ran):
    return " ".join(card["card"] for card in json.loads(ran.out)["cards"])


@pytest.mark.parametrize("cards", [ON_THE_TABLE, ""])
@pytest.mark.parametrize("suppressed", [False, True])
@pytest.mark.parametrize("part", ["indices", "cards"])
def test_the_detector_names_the_cards(read, part, suppressed, cards):
    detector("own.onnx", boxes_round(part), [str(card) for card in DECK], suppressed)
    ran = read(cards=cards)
    assert cards_in(ran) == SAID
    assert json.loads(ran.out)["answer"]["act"] == "assistant"


def followed_by(found, columns, value=3):
    return np.hstack([found, np.full((len(found), columns), value)])


def with_objectness(found):
    found = np.insert(found, 4, found[:, 4:].max(axis=1), axis=1)
    found[-1, :6] = 300, 200, 20, 40, 0.01, 0.99  # surely the ace of clubs, were it an object
    return found


RAW, SUPPRESSED = (predictions(boxes_round("indices"), 52, each) for each in (False, True))
MASKS, SHARES = np.zeros((32, 8, 8)), [640] * 4


@pytest.mark.parametrize(
    ("outputs", "metadata"),
    [
        ([with_objectness(RAW)], {}),
        ([followed_by(with_objectness(RAW), 32), MASKS], {}),
        ([followed_by(RAW, 32).T, MASKS], {"task": "segment"}),
        ([followed_by(SUPPRESSED, 32), MASKS], {"task": "segment"}),
        ([followed_by(SUPPRESSED, 12)], {"task": "pose", "kpt_shape": "[4, 3]"}),
        ([followed_by(RAW, 1, 0).T], {"task": "obb"}),
    ],
    ids=["v5", "v5 masks", "masks", "suppressed masks", "pose", "oriented"],
)
def test_other_yolo_exports_are_read(read, outputs, metadata):
    export("own.onnx", outputs, **metadata)
    assert cards_in(read()) == SAID


@pytest.mark.parametrize(
    ("output", "metadata", "kind"),
    [
        (RAW[:300] / (SHARES + [1] * 52), {}, "RT-DETR"),
        (SUPPRESSED / [*SHARES, 1, 1], {}, "RT-DETR"),
        (SUPPRESSED, {"head": "RTDETRDecoder"}, "RT-DETR"),
        (np.zeros(52), {"task": "classify"}, "'classify'"),
        (np.ones((70, 90)), {}, "(1, 70, 90)"),
    ],
)
def test_an_export_of_another_kind_is_refused_by_name(read, output, metadata, kind):
    export("own.onnx", [output], **metadata)
    assert read().refused(kind)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_usual_class_names(read, spelling):
    said = "10C QH 2S AD 10H"
    detector("own.onnx", boxes_round("indices", said), [SPELLINGS[spelling](card) for card in DECK])
    assert cards_in(read()) == said


def test_a_card_that_the_detector_misses_is_unread(read):
    detector("own.onnx", boxes_round("indices", "3S KD 7C AH"), [str(card) for card in DECK])
    line = json.loads(read().out)
    assert (len(line["cards"]), line["unread"], line["answer"]) == (4, 1, None)


@pytest.mark.parametrize(
    ("names", "cause"), [(["person", "car"], "'person' is not a card"), (["AC", "2C"], "for 3C")]
)
def test_other_classes_are_refused(read, names, cause):
    detector("own.onnx", [], names)
    ran = read()
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert cause in ran.err


@pytest.mark.parametrize(
    ("name", "cause"),
    [("absent.onnx", "not a file"), ("junk.onnx", "cannot be opened"), ("junk.txt", "neither")],
)
def test_a_bad_file_is_named(read, tmp_path, name, cause):
    for junk in ("junk.onnx", "junk.txt"):
        (tmp_path / junk).write_text("no model")
    ran = read(name)
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert name in ran.err
    assert cause in ran.err
