import peft
import torch
from PIL import Image
from trl import SFTTrainer

from groundgym.envs import ProblemGenerator
from groundgym.renderers import render_batch
from groundgym.training.policies.hf import load_model
from groundgym.training.sft.depth import fit_depth
from tests.training.conftest import SMOLVLM, killed_after
from tests.training.test_sft import adapter, settings, train

TWO_LAYERS = r".*(vision_model.*layers\.{}\.mlp\.fc2|modality_projection\.proj)"
EDGE = {"longest_edge": 256}


def test_smolvlms_tokens_follow_depth_in_rooms_that_it_was_not_fitted_to():
    options = {"do_image_splitting": False, "size": EDGE, "max_image_size": EDGE}
    model, processor = load_model(SMOLVLM, device_map="cpu", processor_options=options)
    model = peft.get_peft_model(model, peft.LoraConfig(target_modules=TWO_LAYERS.format(5)))
    model.requires_grad_(False)
    problems = ProblemGenerator("depth_order").generate(range(38))
    fitted, unseen = problems[:16] + problems[22:], problems[16:22]

    def correlation():
        found, true = [], []
        for problem in unseen:
            picture = [[Image.fromarray(problem.images[0])]]
            pixels = processor.image_processor(images=picture, return_tensors="pt")["pixel_values"]
            found.append(model.get_image_features(pixels).pooler_output[0].float().mean(dim=1))
            depth_m = torch.tensor(render_batch([problem.scene], problem.cameras).depth)
            true.append(torch.nn.functional.adaptive_avg_pool2d(depth_m.log(), 4).flatten())
        both = torch.stack([torch.stack(found), torch.stack(true)])
        return (both - both.mean(dim=2, keepdim=True)).flatten(1).corrcoef()[0, 1]

    assert abs(correlation()) < 0.3
    fit_depth(model, processor, fitted)
    assert correlation() > 0.5  # So the tokens that were cached above are gone, too.


def test_the_fitted_layers_stay_frozen_through_muon_and_a_resume(tiny_model, tmp_path):
    options = {"depth_start": 3, "muon": True}
    options["lora"] = {"target_modules": TWO_LAYERS.format(0) + "|.*text_model.*v_proj"}
    trainer = {"max_steps": 3, "save_steps": 1}
    train(settings(tiny_model, tmp_path / "whole", trainer, **options))
    values = settings(tiny_model, tmp_path / "killed", trainer, **options)
    with killed_after(SFTTrainer, 2):
        train(values)
    train(values, resume=True)
    weights = adapter(tmp_path / "killed")
    torch.testing.assert_close(weights, adapter(tmp_path / "whole"))
    ranks = {name: int(each.any(dim=0).sum()) for name, each in weights.items() if "lora_B" in name}
    assert sorted(ranks.values()) == [1, 1, 8]
