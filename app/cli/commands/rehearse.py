"""Learn and practise the tricks: on a page, with real cards or without, or in the terminal."""

import argparse

from cheney.cli.learner_options import add_learner_options, learner_from
from cheney.cli.output import add_json_option
from cheney.cli.recognition import add_recognition_options
from cheney.cli.rehearse_terminal import Terminal, print_lesson
from cheney.cli.trick_options import (
    add_group_option,
    add_trick_options,
    convention_name,
    group_from,
    trick_from,
)
from cheney.cli.watching import add_source_options
from cheney.rehearse.lesson import folding_lesson, lesson
from cheney.rehearse.sitting import Sitting
from cheney.storage.history import Role
from cheney.tricks.errors import CheneyError
from cheney.tricks.five_card.skills import Skill
from cheney.web.network import add_server_options

_SKILLS = {skill.lower(): skill for skill in Skill}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--typed", action="store_true", help="rehearse in the terminal")
    parser.add_argument("--lesson", action="store_true", help="print the first lesson, and end")
    parser.add_argument(
        "--role",
        type=str.lower,
        choices=[role.value for role in Role],
        help="what to practise (default: assistant)",
    )
    parser.add_argument(
        "--skill",
        type=str.lower,
        choices=list(_SKILLS),
        help="work on this skill (default: whatever is due)",
    )
    parser.add_argument(
        "--drill",
        type=str.lower,
        choices=list(_SKILLS),
        help="go straight to this skill's drill",
    )
    parser.add_argument("--rounds", type=int, metavar="N", help="with --typed: stop after N rounds")
    parser.add_argument("--seed", metavar="S", help="the same questions every time")
    add_learner_options(parser)
    add_json_option(parser)
    add_trick_options(parser)
    add_group_option(parser)
    parser.add_argument("--no-camera", action="store_true", help="leave the camera off")
    add_source_options(parser)
    parser.set_defaults(source=None)  # the first camera, but having none is no error
    add_recognition_options(parser)
    add_server_options(parser)


def run(options: argparse.Namespace) -> int:
    if options.drill and (options.skill or options.role not in (None, Role.DRILL)):
        raise CheneyError("--drill names the role and the skill. Leave out --role and --skill.")
    role = Role.DRILL if options.drill else Role(options.role or Role.ASSISTANT)
    trick, skill = trick_from(options), _SKILLS.get(options.drill or options.skill)
    if options.rounds is not None and (options.rounds < 1 or not options.typed):
        raise CheneyError("--rounds goes with --typed, and takes a number from 1 up.")
    if options.source is not None and (options.typed or options.no_camera):
        raise CheneyError("--typed and --no-camera use no camera. Leave out --source.")
    if options.lesson:
        is_folding = options.role == Role.FOLDING
        steps = folding_lesson(group_from(options)) if is_folding else lesson(trick)
        print_lesson(steps, trick, options.json)
        return 0
    name, group = convention_name(options), group_from(options)
    learner = learner_from(options)
    sitting = Sitting(learner.history(), trick, name, group, options.seed)
    if options.typed:
        Terminal(sitting, options.json, learner).play(role, skill, options.rounds)
    else:
        from cheney.cli.rehearse_page import serve  # typing does without OpenCV

        serve(sitting, learner, role, skill, options)
    return 0
