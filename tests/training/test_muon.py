import copy

import torch

from groundgym.training.sft.muon import StackedMuon


def test_it_steps_as_pytorchs_own_does():
    torch.manual_seed(0)
    start = [torch.randn(shape) for shape in [(4, 24), (24, 4), (4, 24), (6, 6), (24, 4), (4, 24)]]
    ours, theirs = copy.deepcopy(start), copy.deepcopy(start)
    optimizers = (
        StackedMuon(ours, lr=0.1),
        torch.optim.Muon(theirs, lr=0.1, momentum=0.9, adjust_lr_fn="match_rms_adamw"),
    )
    for _ in range(4):
        for n, pair in enumerate(zip(ours[:-1], theirs[:-1], strict=True)):
            pair[0].grad = torch.randn_like(pair[0]) * 10.0 ** (n - 2)
            pair[1].grad = pair[0].grad.clone()
        for optimizer in optimizers:
            optimizer.step()
    for first, mine, other in zip(start[:-1], ours, theirs, strict=False):
        assert (mine - other).norm() < 0.03 * (other - first).norm()  # The steps are in bf16.
    assert torch.equal(ours[-1], start[-1])
