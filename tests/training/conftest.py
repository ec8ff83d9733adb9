from dataclasses import replace

import numpy as np
import pytest

from cheney.demo.cards import draw_card
from cheney.models.shapes import FACE
from cheney.tricks.cards import DECK
from datasets.art.prints import HEIGHT, Print, plain
from datasets.chance import Chance
from datasets.scenes.camera import compressed, viewpoint
from datasets.scenes.canvas import Canvas, placed_at
from datasets.scenes.rows import VIEW_SIZE, RowView
from datasets.shards.checks import CheckedView, save_views
from datasets.shards.samples import Scene, body_patches, index_patches, save_shard


def tucked_view(face, chance):
    """A card with a quarter of a second one showing above it."""
    canvas, under = Canvas(plain(chance.colour(value=(0.1, 0.5)), VIEW_SIZE)), replace(face)
    view = np.array([[140, 0, 112], [0, 140, 126], [0, 0, 1]])
    for card, y in ((under, -0.25), (face, 0)):
        canvas.lay(card, view @ placed_at((0, y, 0)), np.full(3, 0.95), 0.3)
    return CheckedView.of(RowView(canvas.picture, canvas, under))


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    """A small shard of the project's own drawn cards, so that no art is needed."""
    folder, chance = tmp_path_factory.mktemp("data"), Chance(0)
    scenes, patches, bodies, views = [], [], [], []
    for card in chance.sample(DECK, 24):
        canvas = Canvas(plain(chance.colour(value=(0.1, 0.5)), (256, 256)))
        suit, rank = divmod(card.number, 13)
        face = Print(draw_card(card, HEIGHT)[..., :3].copy(), FACE, (9, 15, 43, 97), 2, rank, suit)
        view = viewpoint(chance, 130, (128, 128), steepest=30)
        canvas.lay(face, view @ placed_at((0, 0, 0)), np.full(3, 0.95), 0.3)
        jpeg = compressed(canvas.picture, 90)
        scenes.append(Scene.of(jpeg, canvas.indices(), canvas.cards(), canvas.masks()))
        patches += index_patches(canvas.picture, canvas.indices(), chance)
        bodies += body_patches(canvas.picture, canvas.cards(), chance)
        views.append(tucked_view(face, chance))
    save_views(folder, "rows-000", views)
    save_shard(folder, "composed-000", scenes, patches)
    save_shard(folder, "bodies-000", [], bodies)
    return folder
