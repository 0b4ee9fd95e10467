import json
import shutil

import httpx2
import pytest
import transformers
from safetensors.torch import load_file, save_file

from qe_rank.errors import UserError
from qe_rank.runtime import hub


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(
        hub.fetch("google-bert/bert-base-multilingual-cased").folder, tmp_path / "my model"
    )


@pytest.mark.parametrize("name", ["nobody/nothing", "no/such/folder", "/no such folder"])
def test_a_missing_model_is_named(name):
    with pytest.raises(UserError, match=f"Cannot fetch the model {name}"):
        hub.fetch(name)


def test_a_folders_revision_follows_its_content(folder):
    before = hub.fetch(str(folder)).revision
    assert hub.fetch(str(shutil.copytree(folder, folder.with_name("copy")))).revision == before
    weights = load_file(folder / "model.safetensors")
    save_file({key: value + 1 for key, value in weights.items()}, folder / "model.safetensors")
    assert hub.fetch(str(folder)).revision != before


def test_missing_weights_are_not_left_random(folder):
    weights = load_file(folder / "model.safetensors")
    save_file(
        {key: value for key, value in weights.items() if ".layer.1." not in key}, folder / "model.safetensors"
    )
    with pytest.raises(UserError, match="lacks 16 weights"):
        hub.fetch(str(folder)).model(transformers.AutoModel)


def test_a_missing_tokenizer_is_not_made_up(folder):
    (folder / "tokenizer.json").unlink()
    with pytest.raises(UserError, match="tokenizer"):
        hub.fetch(str(folder)).tokenizer()


def test_code_in_a_model_folder_never_runs(folder, tmp_path):
    (folder / "custom.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (folder / "config.json").write_text(
        json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "custom.C"}})
    )
    with pytest.raises(UserError, match="Cannot load"):
        hub.fetch(str(folder)).config()
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "key", ["attn_implementation", "_attn_implementation", "_attn_implementation_internal"]
)
def test_a_config_cannot_ask_for_an_attention_kernel_from_the_hub(folder, key):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | {key: "nobody/kernel"}))
    assert hub.fetch(str(folder)).model(transformers.AutoModel).config._attn_implementation == "sdpa"


def test_a_proxy_error_is_named(monkeypatch):
    def download(*_, local_files_only, **__):
        raise (
            FileNotFoundError if local_files_only else httpx2.ProxyError("407 Proxy Authentication Required")
        )

    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    with pytest.raises(UserError, match=r"Cannot fetch the model a/b.*ProxyError: 407"):
        hub.fetch("a/b")
