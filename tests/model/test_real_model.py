"""SmolVLM is too small to be right. It shows that sketches reach a real model, and that a weak one does no harm."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from geoagent import GeoAgent
from tests.answers import names
from tests.models import SMALL_VLM
from tests.postgres import free_port
from tests.serving import until

pytestmark = pytest.mark.model
REQUEST = {"goal": "locate", "wishes": [{"kind": "waypoint", "place": {"kind": "named", "name": "Timbuktu"}}]}
TOKENS_OF_THE_TEXT_ALONE = 1100  # about 1,000, and each tile of the sketch adds 64


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """The same weights, made quick on one core: at most 5 tiles instead of 17, a shallow eye, and a short reply."""
    from huggingface_hub import try_to_load_from_cache

    downloaded = try_to_load_from_cache(SMALL_VLM, "preprocessor_config.json")
    assert isinstance(downloaded, str), "Download the models first: python tests/models.py"
    folder = shutil.copytree(Path(downloaded).parent, tmp_path_factory.mktemp("model") / "SmolVLM")

    def change(name, to):
        settings = json.loads((folder / name).read_text())
        (folder / name).write_text(json.dumps(settings | to(settings)))

    change("preprocessor_config.json", lambda _: {"size": {"longest_edge": 1024}})
    change("config.json", lambda old: {"vision_config": old["vision_config"] | {"num_hidden_layers": 1}})
    change("generation_config.json", lambda _: {"exponential_decay_length_penalty": [16, 2.0]})
    return str(folder)


def check_that_it_looked(agent):
    answer = agent.ask(request=REQUEST)
    assert names(answer) == ["Timbuktu"]
    assert not any("without it" in notice for notice in answer.notices)
    assert answer.usage.model_calls == 1
    assert answer.usage.prompt_tokens > TOKENS_OF_THE_TEXT_ALONE
    assert answer.usage.completion_tokens > 0
    assert any(step.action == "look at the sketch" and step.sketches for step in answer.steps)


def test_a_model_in_this_process_receives_the_sketch(model):
    with GeoAgent(model=f"local:{model}", model_timeout_s=600, max_seconds=900) as agent:
        check_that_it_looked(agent)


def test_a_model_behind_transformers_serve_receives_the_sketch(model, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    port = free_port()
    command = [Path(sys.executable).with_name("transformers"), "serve", "--host", "127.0.0.1", "--port", str(port)]
    log = tmp_path / "serve.log"
    with (
        log.open("w") as output,
        subprocess.Popen([*command, "--dtype", "float32"], stdout=output, stderr=output) as server,
    ):

        def is_up():
            assert server.poll() is None, log.read_text()
            try:
                return httpx.get(f"http://127.0.0.1:{port}/health").is_success
            except httpx.TransportError:
                return False

        try:
            until(is_up, 240)
            url = f"http://127.0.0.1:{port}/v1"
            with GeoAgent(model=model, openai_base_url=url, model_timeout_s=600, max_seconds=900) as agent:
                check_that_it_looked(agent)
        finally:
            server.kill()
