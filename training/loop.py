"""The training loop that the networks share: resumable, and steady on one core."""

import copy
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

import torch
from torch import Tensor, nn
from torch.utils._pytree import tree_map_only

from datasets.chance import Chance
from training.muon import Muon

_WARM_UP, _COOL_DOWN = 60, 0.7
_AVERAGE_EVERY, _AVERAGED_STEPS = 4, 200
_SAVE_EVERY, _FEWEST_ROWS = 100, 32

Loss = Callable[[Any, dict[str, Tensor]], dict[str, Tensor]]


class Batches(Protocol):
    """A source of training batches."""

    def refresh(self) -> None: ...
    def batch(self, chance: Chance) -> dict[str, Tensor]: ...


def train(
    model: nn.Module,
    loss: Loss,
    batches: Batches,
    checkpoint: Path,
    steps: int,
    peak_rate: float,
) -> None:
    """Train up to `steps`, going on from the checkpoint if there is one."""
    model.to(memory_format=torch.channels_last).train()
    matrices = [p for p in model.parameters() if p.ndim > 1 and len(p) >= _FEWEST_ROWS]
    rest = [p for p in model.parameters() if p.ndim == 1 or len(p) < _FEWEST_ROWS]
    optimisers = [Muon(matrices, 0.05), torch.optim.AdamW(rest, betas=(0.9, 0.98), fused=True)]
    average = copy.deepcopy(model)
    parts = {"model": model, "average": average, "muon": optimisers[0], "adam": optimisers[1]}
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        for name, part in parts.items():
            part.load_state_dict(saved[name])
        done = saved["step"]

    half = torch.cpu._is_avx512_bf16_supported()  # elsewhere it is emulated, and slower
    totals: Counter[str] = Counter()
    started = time.process_time()
    for step in range(done + 1, steps + 1):
        rate = peak_rate * min(1, step / _WARM_UP, 0.01 + (steps - step) / (_COOL_DOWN * steps))
        batch = batches.batch(Chance(step))
        with torch.autocast("cpu", torch.bfloat16, enabled=half):
            outputs = model(batch["pixels"])
        losses = loss(tree_map_only(Tensor, Tensor.float, outputs), batch)
        model.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        nn.utils.clip_grad_norm_(model.parameters(), 10)
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = rate
            optimiser.step()
        if step % _AVERAGE_EVERY == 0 or step == steps:
            _follow(average, model, min(_AVERAGE_EVERY / min(step / 4, _AVERAGED_STEPS), 1))
        totals.update({name: value.item() for name, value in losses.items()})

        if step % _SAVE_EVERY == 0 or step == steps:
            state = {name: part.state_dict() for name, part in parts.items()}
            torch.save({**state, "step": step}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            means = " ".join(
                f"{name} {total / (step - done):.3f}" for name, total in totals.items()
            )
            seconds = time.process_time() - started
            print(f"{checkpoint.stem} {step}/{steps}: {means} ({seconds:.0f} s)", flush=True)
            totals.clear()
            done, started = step, time.process_time()
            batches.refresh()


def _follow(average: nn.Module, model: nn.Module, share: float) -> None:
    for old, new in zip(average.state_dict().values(), model.state_dict().values(), strict=True):
        if old.is_floating_point():
            old.lerp_(new, share)
