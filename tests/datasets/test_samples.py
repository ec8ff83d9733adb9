"""The generator's labels are right, by the shipped weights, and what is kept out stays out."""

import cv2
import numpy as np

from cheney.models import shapes
from cheney.models.runtime import SHIPPED, open_network
from cheney.vision.detect.patches import slipped_crop
from cheney.vision.detect.read import run_reader
from datasets.art.lettering import Lettering
from datasets.art.material import Art
from datasets.chance import Chance
from datasets.shards.checks import composed_views
from datasets.shards.composed import composed_shard
from datasets.shards.photo_samples import real_patches, real_scenes
from datasets.shards.photos import KEPT_OUT_SOURCES, labelled_photos


def agreement(patches, head=shapes.GLYPH_ODDS):
    crops = [slipped_crop(pixels, np.zeros(4), np.zeros(2), False) for pixels, _, _ in patches]
    read = run_reader(open_network("reader"), crops)[0][:, head].argmax(axis=1)
    return np.mean(read == [glyph for _, glyph, _ in patches])


def test_a_shard_is_repeatable_and_rightly_labelled(art):
    pictures = Art(art)
    lettering = Lettering(pictures)
    (scenes, patches, bodies), (again, _, _) = (
        composed_shard(pictures, lettering, 999, 40) for _ in range(2)
    )
    assert [scene.jpeg for scene in scenes] == [scene.jpeg for scene in again]
    assert agreement(patches) > 0.75  # many are past reading
    pips = [body for body in bodies if body[1] < 10]
    assert agreement(pips, shapes.BODY_ODDS) > 0.6


def test_kept_out_art_is_not_trained_on(art):
    trained, kept_out = Art(art), Art(art, kept_out=True)
    assert kept_out.decks and kept_out.backs
    assert not set(trained.decks) & set(kept_out.decks)
    assert not {b.tobytes() for b in trained.backs} & {b.tobytes() for b in kept_out.backs}


def test_real_photos_are_labelled_unless_kept_out(photos, tmp_path):
    for source in ("foltys", KEPT_OUT_SOURCES[0]):
        (tmp_path / source).symlink_to(photos / "train" / source)
    labelled = list(labelled_photos(tmp_path, SHIPPED))
    assert len(labelled) == len((tmp_path / "foltys/labels.jsonl").read_text().splitlines())
    chance = Chance(0)
    assert agreement([patch for photo in labelled for patch in real_patches(photo, chance)]) > 0.85
    scenes = [scene for photo in labelled for scene in real_scenes(photo, chance)]
    assert np.mean([(scene.cards[:, 6] > 0.5).any() for scene in scenes]) > 0.5


def test_the_checkers_views_are_repeatable_and_about_half_hide_a_card(art):
    pictures = Art(art)
    lettering = Lettering(pictures)
    views, again = (composed_views(pictures, lettering, 999, 60) for _ in range(2))
    assert [view.jpeg for view in views] == [view.jpeg for view in again]
    hiding = [view for view in views if view.hidden]
    assert 15 < len(hiding) < 35
    owners = [cv2.imdecode(np.frombuffer(view.owners, np.uint8), 0) for view in hiding]
    shows = [(own == view.hidden).mean() for own, view in zip(owners, hiding, strict=True)]
    assert 0.005 < np.median(shows) < 0.08
