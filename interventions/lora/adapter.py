"""A PEFT adapter on the query and value projections of some blocks, separate or fused with the key's."""

import json
from pathlib import Path
from typing import Any

import torch
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict
from safetensors.torch import save_file
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

from biasscope._probes.runtime.layers import format_layers
from biasscope._probes.runtime.network import Network, states_of
from biasscope._tasks.core.errors import BiasscopeError
from biasscope._tasks.io.writing import replacing, write_text

FILES = ("adapter_config.json", "adapter_model.safetensors")
_QUERY = {"q_proj", "query", "wq", "q_b_proj"}
_KEY_AND_VALUE = {"kv_b_proj"}  # DeepSeek's latent attention
_VALUE = {"v_proj", "value", "wv"} | _KEY_AND_VALUE
_FUSED = {"c_attn", "qkv_proj", "query_key_value", "Wqkv", "wqkv", "W_pack"}


def attach(model: Any, layers: range, *, rank: int, alpha: float, dropout: float) -> Any:
    """``model`` with a new adapter, whose float32 weights are the only trainable ones.

    A fused projection gets twice the rank and alpha: half of the rank writes only to the query's outputs, half only to
    the value's, and nothing to the key's. That equals two separate adapters, and is still a standard one.
    """
    network = Network(model)
    names = {module: name for name, module in model.named_modules()}

    def named(kinds: set[str]) -> list[tuple[int, nn.Module]]:
        return [
            (layer, module)
            for layer in layers
            for name, module in network.blocks[layer].named_modules()
            if name.rpartition(".")[2] in kinds and isinstance(module, nn.Linear | Conv1D)
        ]

    fused = named(_FUSED)
    if not fused and not (named(_QUERY) and named(_VALUE)):
        raise BiasscopeError(
            f"Found no query and value projections in layers {format_layers(layers)} of this {network.name} model."
        )
    targets = fused or named(_QUERY | _VALUE)
    outputs = {names[module]: _query_and_value(network, layer, module) for layer, module in fused}
    outputs |= {
        names[module]: _query_and_value(network, layer, module)[:, 1:] for layer, module in named(_KEY_AND_VALUE)
    }
    parts = 2 if fused else 1
    config = LoraConfig(
        task_type="CAUSAL_LM",
        r=rank * parts,
        lora_alpha=alpha * parts,
        lora_dropout=dropout,
        target_modules=[names[module] for _, module in targets],
        fan_in_fan_out=isinstance(targets[0][1], Conv1D),
    )
    adapted = get_peft_model(model, config)
    for name, mask in outputs.items():
        # B starts at zero, and AdamW leaves a zero with no gradient where it is.
        weight = model.get_submodule(name).lora_B["default"].weight
        weight.register_hook(mask.repeat_interleave(rank, dim=1).to(weight).mul)
    return adapted


def _query_and_value(network: Network, layer: int, projection: nn.Module) -> Tensor:
    """``[outputs, 2]``: which of a fused projection's outputs are the query's, and which the value's.

    Architectures order them in at least four ways, and the module's name does not say which, so ask the gradient. A
    token's query reaches no later token. Its key does, but cannot move the first token, which attends only to itself.
    """
    seen: dict[str, Tensor] = {}

    def cut(_module: nn.Module, _args: Any, output: Tensor) -> Tensor:
        seen["projected"] = output.detach().requires_grad_()
        return seen["projected"].clone()

    with (
        torch.enable_grad(),
        network.attending_with("eager"),  # whose zeros are exact
        projection.register_forward_hook(cut),
        network.blocks[layer].register_forward_hook(lambda _m, _a, output: seen.update(block=states_of(output))),
    ):
        network.final_states(torch.arange(10, 26)[None])
        first, last = (
            torch.autograd.grad(seen["block"][0, at].float().square().sum(), seen["projected"], retain_graph=True)[0]
            for at in (0, -1)
        )
    value = first.flatten(end_dim=-2)[0] != 0
    key = (last.flatten(end_dim=-2)[:-1] != 0).any(dim=0) & ~value
    if not value.any() or key.sum() != value.sum():
        raise BiasscopeError(f"Cannot tell query, key and value apart in layer {layer} of this {network.name} model.")
    return torch.stack([~key & ~value, value], dim=1)


def save(adapted: Any, folder: Path, model_name: str) -> None:
    """PEFT's two files. Its own ``save_pretrained`` would write local paths, and could leave half a file."""
    weights = get_peft_model_state_dict(adapted, save_embedding_layers=False)
    with replacing(folder / FILES[1]) as scratch:
        save_file(weights, scratch, {"format": "pt"})
    config = adapted.peft_config["default"].to_dict() | {"base_model_name_or_path": model_name, "inference_mode": True}
    write_text(folder / FILES[0], json.dumps(config, indent=2, sort_keys=True, default=sorted))
