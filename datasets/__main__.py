"""Make the training data: `python -m datasets`. Shards that exist already are kept."""

import argparse
from pathlib import Path

import cv2

from cheney.models.runtime import SHIPPED, open_network
from datasets.art import fonts
from datasets.art.lettering import Lettering
from datasets.art.material import Art
from datasets.chance import Chance
from datasets.material import HELP, material_folder
from datasets.shards.checks import composed_views, real_views, save_views
from datasets.shards.composed import back_patches, composed_shard
from datasets.shards.decoys import decoys_and_false_backs
from datasets.shards.photo_samples import real_bodies, real_patches, real_scenes
from datasets.shards.photos import labelled_photos, surveyed_photos
from datasets.shards.samples import Patch, Scene, save_shard

_SCENES_A_BACK = 2


def main() -> None:
    """Label the real photos with existing weights, then compose scenes and mine their decoys."""
    parser = argparse.ArgumentParser(prog="python -m datasets", description=__doc__)
    parser.add_argument("--material", type=Path, default=material_folder(), help=HELP)
    parser.add_argument("--out", type=Path, default=Path("runs/data"))
    parser.add_argument("--shards", type=int, default=86)
    parser.add_argument("--scenes", type=int, default=1000, help="in each shard")
    parser.add_argument("--seed", type=int, default=0, help="of the first shard")
    parser.add_argument("--models", type=Path, default=SHIPPED, help="weights that label photos")
    options = parser.parse_args()
    if not any(options.material.glob("art/decks/*/SOURCE.json")):
        parser.exit(2, f"{options.material} has no art/decks: name its folder with --material\n")
    if absent := fonts.missing():
        print(
            f"{len(absent)} fonts are missing, such as {absent[0]}, so the data will be less "
            "varied than the shipped weights'. docs/training.md says how to install them."
        )
    cv2.setNumThreads(1)

    def missing(name: str, kind: str = "scenes") -> bool:
        return not (options.out / f"{name}.{kind}").exists()

    def save(name: str, scenes: list[Scene], patches: list[Patch]) -> None:
        save_shard(options.out, name, scenes, patches)
        print(f"{name}: {len(scenes)} scenes, {len(patches)} patches", flush=True)

    photos = options.material / "photos" / "train"
    if missing("rows-real", "views"):
        chance, surveys = Chance(0), surveyed_photos(photos, options.models)
        views = [view for survey in surveys for view in real_views(survey, chance)]
        save_views(options.out, "rows-real", views)
    if missing("real-000"):
        chance = Chance(0)
        scenes, patches, bodies = [], [], []
        for photo in labelled_photos(photos, options.models):
            scenes += real_scenes(photo, chance)
            patches += real_patches(photo, chance)
            bodies += real_bodies(photo, chance)
        save("bodies-real", [], bodies)
        save("real-000", scenes, patches)

    art = Art(options.material / "art")
    lettering, locator = Lettering(art), open_network("locator", options.models)
    for seed in range(options.seed, options.seed + options.shards):
        if missing(f"composed-{seed:03}"):
            scenes, patches, bodies = composed_shard(art, lettering, seed, options.scenes)
            decoys, backs = decoys_and_false_backs(locator, scenes[::2])
            backs += back_patches(art, lettering, seed, options.scenes // _SCENES_A_BACK)
            for kind, made in (("bodies", bodies), ("decoys", decoys), ("backs", backs)):
                save(f"{kind}-{seed:03}", [], made)
            save(f"composed-{seed:03}", scenes, patches)
        if missing(f"rows-{seed:03}", "views"):
            views = composed_views(art, lettering, seed, options.scenes)
            save_views(options.out, f"rows-{seed:03}", views)


if __name__ == "__main__":
    main()
