"""The training loop that both networks share: resumable, and steady on one core."""

import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

import torch
from torch import Tensor, nn
from torch.utils._pytree import tree_map_only
from ultralytics.utils.torch_utils import ModelEMA

from datasets.chance import Chance
from training.muon import Muon

_PEAK_RATE, _WARM_UP, _COOL_DOWN = 4e-3, 60, 0.45
_SAVE_EVERY = 100


class Batches(Protocol):
    """A source of training batches."""

    def refresh(self) -> None: ...
    def batch(self, chance: Chance) -> dict[str, Tensor]: ...


def train(
    model: nn.Module,
    loss: Callable[[Any, dict[str, Tensor]], dict[str, Tensor]],
    batches: Batches,
    checkpoint: Path,
    steps: int,
) -> None:
    """Train up to `steps`, going on from the checkpoint if there is one."""
    model.to(memory_format=torch.channels_last).train()
    matrices = [p for p in model.parameters() if p.ndim > 1 and len(p) >= 32]
    rest = [p for p in model.parameters() if p.ndim == 1 or len(p) < 32]
    optimisers = [Muon(matrices, 0.05), torch.optim.AdamW(rest, betas=(0.9, 0.98), fused=True)]
    average = ModelEMA(model, decay=0.98, tau=60)
    parts = {"model": model, "average": average.ema, "muon": optimisers[0], "adam": optimisers[1]}
    done = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        for name, part in parts.items():
            part.load_state_dict(saved[name])
        done = average.updates = saved["step"]

    half = torch.cpu._is_avx512_bf16_supported()  # elsewhere it is emulated, and slower
    batches.refresh()
    totals: Counter[str] = Counter()
    started = time.process_time()
    for step in range(done + 1, steps + 1):
        rate = _PEAK_RATE * min(1, step / _WARM_UP, 0.01 + (steps - step) / (_COOL_DOWN * steps))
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
        if step % 4 == 0:
            average.update(model)
        totals.update({name: value.item() for name, value in losses.items()})

        if step % _SAVE_EVERY == 0 or step == steps:
            state = {name: part.state_dict() for name, part in parts.items()}
            torch.save({**state, "step": step}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
            means = " ".join(f"{name} {total / _SAVE_EVERY:.3f}" for name, total in totals.items())
            seconds = time.process_time() - started
            print(f"{checkpoint.stem} {step}/{steps}: {means} ({seconds:.0f} s)", flush=True)
            totals.clear()
            started = time.process_time()
            batches.refresh()
