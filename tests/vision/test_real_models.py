"""DETR and SAM with their real weights. Grounding DINO and Depth Anything with random ones, for their code paths."""

from pathlib import Path

import pytest

from geoagent import GeoAgent
from tests.models import DETECTOR, SEGMENTER

pytestmark = pytest.mark.model
EXAMPLES = Path(__file__).parents[2] / "examples"
COFFEE = EXAMPLES / "coffee.jpg"


def test_detr_counts_and_finds_a_small_object():
    with GeoAgent(detector=DETECTOR) as agent:
        counted = agent.run((EXAMPLES / "count.prog").read_text("utf-8"), images=COFFEE)
        searched = agent.run((EXAMPLES / "small_object.prog").read_text("utf-8"), images=COFFEE)
    assert counted.value == {"cup": 1, "spoon": 1, "fork": 0}
    assert "spoon: 1" in searched.steps[1].result


def test_sam_outlines_what_detr_finds_and_marks_everything(last_sketch, monkeypatch):
    from transformers import SamModel

    encode, encoded = SamModel.get_image_embeddings, {}

    def encode_once(model, pixels):
        """Both questions are about one photo, and this takes most of their time."""
        key = pixels.numpy().tobytes()
        if key not in encoded:
            encoded[key] = encode(model, pixels)
        return encoded[key]

    monkeypatch.setattr(SamModel, "get_image_embeddings", encode_once)
    with GeoAgent(detector=DETECTOR, segmenter=SEGMENTER) as agent:
        popped = last_sketch(agent, agent.ask("colour pop the cup", images=COFFEE))
        regions = agent.ask("segment this photo", images=COFFEE).value
    assert len(set(popped.getpixel((290, 50)))) > 1  # the cup
    assert len(set(popped.getpixel((550, 350)))) == 1  # the table
    assert any(region["box"] == pytest.approx([0.34, 0.24, 0.62, 0.48], abs=0.06) for region in regions)


def test_grounding_dinos_code_path_gives_each_box_one_of_the_labels(tmp_path):
    import torch
    import transformers as t

    words = ["[PAD]", *(f"[unused{n}]" for n in range(99)), "[UNK]", "[CLS]", "[SEP]", "[MASK]", "cup", "tea", "spoon"]
    words += [f"word{n}" for n in range(1012 - len(words))] + ["."]  # the model knows the full stop by this id
    swin = t.SwinConfig(embed_dim=8, depths=[1] * 4, num_heads=[1] * 4, out_indices=[2, 3, 4])
    bert = t.BertConfig(
        vocab_size=1013, hidden_size=16, num_hidden_layers=1, num_attention_heads=1, intermediate_size=16
    )
    small = {"d_model": 32, "encoder_ffn_dim": 32, "decoder_ffn_dim": 32, "encoder_layers": 1, "decoder_layers": 2}
    torch.manual_seed(0)
    config = t.GroundingDinoConfig(backbone_config=swin, text_config=bert, num_queries=6, **small)
    t.GroundingDinoForObjectDetection(config).save_pretrained(tmp_path)
    images = t.GroundingDinoImageProcessor(size={"shortest_edge": 128, "longest_edge": 192})
    t.GroundingDinoProcessor(images, t.BertTokenizer(vocab={w: n for n, w in enumerate(words)})).save_pretrained(
        tmp_path
    )
    with GeoAgent(detector=str(tmp_path)) as agent:
        found = agent.ask("find the cup and the tea spoon", images=COFFEE).value
    assert found
    assert all(each["label"] in ("cup", "tea spoon") and 0 <= each["box"][0] < each["box"][2] <= 1 for each in found)


def test_depth_anythings_code_path_gives_a_map_and_values(tmp_path, last_sketch):
    import torch
    import transformers as t

    stages = {"out_indices": [1, 2, 3, 4], "reshape_hidden_states": False}
    dino = t.Dinov2Config(hidden_size=16, num_hidden_layers=4, num_attention_heads=1, image_size=56, **stages)
    small = {"reassemble_hidden_size": 16, "neck_hidden_sizes": [8] * 4, "fusion_hidden_size": 8, "head_hidden_size": 8}
    torch.manual_seed(0)
    config = t.DepthAnythingConfig(backbone_config=dino, initializer_range=0.2, **small)
    t.DepthAnythingForDepthEstimation(config).save_pretrained(tmp_path)
    t.DPTImageProcessor(
        size={"height": 56, "width": 56}, keep_aspect_ratio=True, ensure_multiple_of=14
    ).save_pretrained(tmp_path)
    with GeoAgent(depth_model=str(tmp_path)) as agent:
        shown = agent.ask("show the depth", images=COFFEE)
        program = shown.program.replace("result =", "depth =")
        values = agent.run(f"{program}\nresult = measure_depth(depth=depth, at=[[0, 0], [0.5, 0.5], [1, 1]])").value
        depth_map = last_sketch(agent, shown)
    assert depth_map.size == (600, 400) and len(depth_map.getcolors(1 << 16)) > 50
    assert len(values) == 3 and all(0 <= value <= 1 for value in values.values())
