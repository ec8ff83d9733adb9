"""Training, recovery and export, for a few steps. These need torch."""

import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from cheney.demo import scenes  # noqa: E402
from cheney.models import shapes  # noqa: E402
from cheney.models.runtime import SHIPPED, open_network  # noqa: E402
from cheney.vision.recogniser import Recogniser  # noqa: E402
from datasets.chance import Chance  # noqa: E402
from training.boxes import box_losses, likeness  # noqa: E402
from training.checker import CheckerNet  # noqa: E402
from training.jobs import NETWORKS, TrainingJob  # noqa: E402
from training.locator import LocatorNet  # noqa: E402
from training.manifest import steps_of  # noqa: E402
from training.recover import recover  # noqa: E402

HAND = "3S 9S AH 7C KD"


def train(data, folder, *flags):
    paths = "--data", data, "--runs", folder, "--out", folder / "models"
    command = [sys.executable, "-m", "training", *map(str, (*paths, *flags))]
    return subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)


def cards_read(models):
    return " ".join(map(str, Recogniser(models=models).see(scenes.scene(scenes.row(HAND))).cards))


@pytest.mark.parametrize("name", NETWORKS)
def test_recovered_weights_compute_what_the_shipped_ones_do(name, data):
    network, _, source = NETWORKS[name]
    model, batches = network(), source(data)
    batches.refresh()
    pixels = batches.batch(Chance(0))["pixels"]
    recover(model, SHIPPED / f"{name}.onnx", pixels)
    shipped = open_network(name)(pixels[:1].permute(0, 2, 3, 1).byte().numpy())
    with torch.no_grad():
        running, training = model.eval()(pixels), model.train()(pixels)
    for theirs, ours in zip(shipped, running, strict=True):
        assert np.abs(ours[:1].numpy() - theirs).mean() < 0.05 * theirs.std()
    assert (training[-1] - running[-1]).abs().mean() < 0.05 * running[-1].std()


def test_training_from_nothing_exports_weights_that_run(data, tmp_path):
    ran = train(data, tmp_path, "--locator-steps", 2, "--reader-steps", 3, "--checker-steps", 1)
    assert ran.returncode == 0, ran.stderr
    assert steps_of(tmp_path / "models") == {"locator": 2, "reader": 3, "checker": 1}
    assert cards_read(tmp_path / "models") != HAND


def test_going_on_from_the_shipped_weights_keeps_what_they_know(data, tmp_path):
    steps = "--locator-steps", 0, "--reader-steps", 2, "--checker-steps", 0
    ran = train(data, tmp_path, "--from", SHIPPED, *steps)
    assert ran.returncode == 0, ran.stderr
    before = steps_of(SHIPPED)
    assert steps_of(tmp_path / "models") == before | {"reader": before["reader"] + 2}
    assert cards_read(tmp_path / "models") == HAND


def test_the_checker_starts_by_seeing_hands_where_the_locator_does():
    locator, checker = LocatorNet().eval(), CheckerNet().eval()
    checker.start_from(locator)
    pixels = torch.rand(1, shapes.CHECKER_INPUTS, 64, 64) * 255
    with torch.no_grad():
        hands, (maps,) = locator(pixels[:, :3])[1][:, shapes.COVER], checker(pixels)
    assert torch.allclose(maps[:, shapes.THING], hands, atol=1e-4)


def test_the_checker_is_taught_that_a_card_is_stray_only_if_it_is_not_marked(data):
    batches = NETWORKS["checker"][2](data)
    batches.refresh()
    batch = batches.batch(Chance(0))
    strokes = torch.nn.functional.max_pool2d(batch["pixels"][:, 4], shapes.CELL) > 0
    stray = batch["maps"][:, shapes.STRAY] == 1
    assert 8 <= stray.flatten(1).any(1).sum() < len(stray)
    assert (stray & strokes).sum() < 0.1 * strokes.sum()


def test_a_stopped_run_goes_on_from_its_checkpoint(data, tmp_path, capsys):
    for steps in (2, 2, 3):
        TrainingJob("reader", data, tmp_path / "reader.pt", steps, None).run()
    assert [line.split(":")[0] for line in capsys.readouterr().out.splitlines()] == [
        "reader 2/2",
        "reader 3/3",
    ]
    assert torch.load(tmp_path / "reader.pt")["adam"]["state"][0]["step"] == 3


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [(["--from", "nowhere"], "try --from models"), (["--reader-steps", "0"], "some steps")],
)
def test_bad_flags_get_one_line(data, tmp_path, flags, remedy):
    ran = train(data, tmp_path, *flags)
    assert (ran.returncode, ran.stderr.count("\n")) == (2, 1)
    assert remedy in ran.stderr


def test_a_box_is_like_itself_however_it_is_written():
    box = torch.tensor([50.0, 60, 100, 70, 0.3])
    assert likeness(box, torch.tensor([50.0, 60, 70, 100, 0.3 + math.pi / 2])) > 0.99
    assert likeness(box, torch.tensor([50.0, 60, 70, 100, 0.3])) < 0.8
    assert likeness(box, torch.tensor([250.0, 60, 100, 70, 0.3])) < 0.01


@pytest.mark.parametrize("cards", [0, 1])
def test_only_cells_within_a_card_are_taught_to_claim_it(cards):
    outputs = torch.tensor([24.0, 40, 30, 22, -3, -3, 0])[None, :, None].repeat(1, 1, 20)
    outputs.requires_grad_()
    true = torch.tensor([[0, 24.0, 40, 30, 22, 0, 1]])[:cards]
    sum(box_losses(outputs, true, 64).values()).backward()
    assert (outputs.grad[0, 4:6] < 0).nonzero().tolist() == [[1, 9], [1, 18]] * cards
