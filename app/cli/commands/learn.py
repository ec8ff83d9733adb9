"""Learn a deck that is read badly. Show it a suit at a time, ace to king, in photos or to a
camera; then give --deck NAME to any command that reads cards."""

import argparse
import sys
from pathlib import Path

from cheney.cli.output import add_json_option, print_json
from cheney.cli.watching import add_view_options, view_from
from cheney.learn.collecting import SuitCollector, SuitProgress, samples_from_photos
from cheney.learn.fitting import is_learned, learn_deck
from cheney.learn.shown_cards import MisplacedCardError
from cheney.storage.deck_samples import DeckError, Samples
from cheney.tricks.cards import Card, Rank, Suit
from cheney.tricks.errors import CheneyError
from cheney.vision.sources.inputs import find_inputs
from cheney.vision.sources.opening import open_source
from cheney.vision.sources.shots import Source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The name, where the cards come from, and their order."""
    parser.add_argument("name", metavar="NAME", help="what to call the deck")
    parser.add_argument(
        "photos", nargs="*", type=Path, metavar="PHOTO", help="photos or folders, in order"
    )
    parser.add_argument(
        "--source",
        metavar="N|NAME|URL|FILE",
        help="the camera or video, with no photos (default: 0)",
    )
    parser.add_argument(
        "--suits", type=str.upper, default="CDHS", help="the order of the suits (default: CDHS)"
    )
    parser.add_argument("--replace", action="store_true", help="learn a known deck afresh")
    add_view_options(parser)
    add_json_option(parser)


def run(options: argparse.Namespace) -> int:
    """Collect, check, fit and keep."""
    if is_learned(options.name) and not options.replace:
        raise DeckError(f"{options.name!r} is learned already. Add --replace, or name another.")
    try:
        samples = _collect(options)
    except MisplacedCardError as error:
        raise DeckError(f"{error} Give the order of the suits with --suits.") from None
    validation = learn_deck(options.name, samples, options.replace)
    if options.json:
        cards = {key: [str(c) for c in getattr(validation, key)] for key in ("weak", "unchecked")}
        print_json({"deck": options.name, **vars(validation), **cards})
    else:
        print(f"Learned {options.name}. Use it with --deck {options.name}")
        print(*validation.sentences(), sep="\n")
    return 0


def _collect(options: argparse.Namespace) -> Samples:
    if sorted(options.suits) != sorted("CDHS"):
        raise DeckError(f"--suits {options.suits} is no order of the suits. Give one like SHCD.")
    if options.photos and options.source:
        raise DeckError("Photos and --source were both given. Give one or the other.")
    order = [Card(rank, Suit(letter)) for letter in options.suits for rank in Rank]
    view = view_from(options)
    if options.photos:
        paths = (found.path for found in find_inputs(options.photos, _refuse))
        return samples_from_photos(paths, order, view)
    source = open_source(options.source or "0")
    return _from_source(source, SuitCollector(order, view, bool(options.seat) or source.recorded))


def _from_source(source: Source, collector: SuitCollector) -> Samples:
    told: SuitProgress | None = None
    for shot in source.shots():
        collector.see(shot)
        if (progress := collector.progress) is None:
            return collector.samples()
        if progress != told:
            print(_instruction(progress, told), file=sys.stderr, flush=True)
        told = progress
    awaited = told.suit if told else "cards"
    raise DeckError(f"The source ended before the 13 {awaited} lay still. Show all four suits.")


def _instruction(progress: SuitProgress, before: SuitProgress | None) -> str:
    if before is None or progress.suit != before.suit:
        clear = "Clear the table. " if before else ""
        return f"{clear}Lay the {progress.suit}, ace to king, apart, in rows that read like a page."
    if progress.order_unknown:
        return "  The ranks do not show which end is the ace. Give --seat, or try --mirrored."
    return f"  {progress.misplaced or f'{progress.in_view} of 13 in view'}"


def _refuse(error: CheneyError) -> None:
    raise error  # a photo that is left out would shift the name of every later card
