"""The teacher's view of a class: who is stuck on which step, and what each pupil is doing."""

from collections import Counter, defaultdict
from dataclasses import asdict

from cheney.rehearse.pupils import Pupils
from cheney.rehearse.sticking import Hurdle, sticking
from cheney.tricks.results import Json


def board(pupils: Pupils) -> Json:
    """The class as the teacher's page draws it. The step that holds up most pupils comes first."""
    stuck: dict[Hurdle, list[Json]] = defaultdict(list)
    rows = []
    for pupil in sorted(pupils.seated, key=lambda one: one.learner.name.casefold()):
        glance, present = pupil.desk.glance(), bool(pupil.channel.devices)
        who = {"id": pupil.id, "name": pupil.learner.name}
        # A phone that has locked itself drops its line, but a raised hand stays raised.
        found = sticking(glance) if present or glance.hand_up else None
        if found:
            stuck[found.hurdle].append({**who, "why": found.why, "hand_up": glance.hand_up})
        rows.append(
            {
                **who,
                **pupil.desk.sitting.tally,
                "present": present,
                "doing": glance.doing,
                "stuck": found and found.hurdle.name,
                "latest": [result.grade.correct for result in glance.latest],
            }
        )
    hurdles = sorted(stuck, key=lambda hurdle: (-len(stuck[hurdle]), hurdle.name))
    requests = pupils.requests
    here = [one for one in pupils.seated if one.channel.devices]
    claims = Counter([*(one.learner.id for one in requests), *(one.learner.id for one in here)])
    return {
        "pupils": rows,
        "stuck": [asdict(hurdle) | {"pupils": stuck[hurdle]} for hurdle in hurdles],
        "requests": [
            {
                "id": request.id,
                "name": request.learner.name,
                "number": request.number,
                "contested": claims[request.learner.id] > 1,
            }
            for request in requests
        ],
    }
