"""The options that say which trick is being done."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from cheney.storage.conventions import default_name, load_convention
from cheney.tricks.five_card.convention import PRESETS, Convention
from cheney.tricks.five_card.trick import Trick
from cheney.tricks.five_card.variants import VARIANTS, make_trick
from cheney.tricks.folding.grid import ACES, Group, parse_group
from cheney.vision.sources.inputs import printable

if TYPE_CHECKING:  # the acts bring in numpy, which typed commands do without
    from cheney.round import Round


def add_convention_option(parser: argparse.ArgumentParser) -> None:
    """Add `--convention`."""
    parser.add_argument(
        "--convention",
        metavar="NAME_OR_FILE",
        help=f"{', '.join(PRESETS)}, a saved name or a TOML file (default: your default)",
    )


def convention_from(options: argparse.Namespace) -> Convention:
    """The convention that was asked for, or the user's default."""
    return load_convention(options.convention)


def convention_name(options: argparse.Namespace) -> str:
    """What to call the chosen convention: its name, or its file's."""
    return printable(Path(options.convention or default_name()).name)


def add_trick_options(parser: argparse.ArgumentParser) -> None:
    """Add the options of the five-card trick and its variants."""
    add_convention_option(parser)
    parser.add_argument("--variant", default="classic", metavar="NAME", help=", ".join(VARIANTS))
    parser.add_argument("--signal", help="heads or tails for coin; 0 or 1 for spectator-chooses")
    parser.add_argument(
        "--round", type=int, default=1, metavar="N", help="the round, for a base that rotates"
    )
    parser.add_argument(
        "--deck-size", type=int, metavar="N", help="for sum and coin: a deck below the largest"
    )


def trick_from(options: argparse.Namespace) -> Trick:
    """The trick that the options describe."""
    convention = convention_from(options)
    return make_trick(options.variant, convention, options.round, options.signal, options.deck_size)


def name_default_convention(options: argparse.Namespace) -> None:
    """In text output, say which convention the answers follow, unless the command named it."""
    if not (options.json or options.convention) and trick_from(options).uses_convention:
        print(f"Convention: {default_name()}, the default.", flush=True)


def add_group_option(parser: argparse.ArgumentParser) -> None:
    """Add `--group`."""
    parser.add_argument(
        "--group",
        metavar="CARDS",
        help='the cards that stand for the aces in the folding trick, such as "KC KD KH KS"',
    )


def group_from(options: argparse.Namespace) -> Group:
    """The group that was asked for, or the aces."""
    return ACES if options.group is None else parse_group(options.group)


def add_explain_option(parser: argparse.ArgumentParser) -> None:
    """Add `--explain`."""
    parser.add_argument("--explain", action="store_true", help="give the reasoning, step by step")


def add_act_options(parser: argparse.ArgumentParser) -> None:
    """Add everything that decides how a table is answered."""
    from cheney.round import Act

    parser.add_argument(
        "--act",
        type=str.lower,
        choices=[act.value for act in Act],
        default=Act.AUTO.value,
        help="what to make of the cards (default: auto, by how many there are)",
    )
    add_trick_options(parser)
    add_group_option(parser)
    add_explain_option(parser)


def round_from(options: argparse.Namespace) -> "Round":
    """The first round, with nothing seen yet."""
    from cheney.round import Act, Round

    return Round(trick_from(options), Act(options.act), group_from(options))
