"""Tiny random-weight models and an offline tokenizer, for every test.

    model, tokenizer = tiny.model("llama"), tiny.tokenizer()
    folder = tiny.save(tmp_path, "gpt2")            # for pretrained=str(folder)
    runtime = tiny.runtime("qwen3")

Models have 4 blocks of width 32 and a context of 1,024. Keywords override the config. Sliding windows are 8 tokens.
"""

import copy
from functools import cache

import torch
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, processors, trainers
from transformers import AutoConfig, AutoModelForCausalLM, PreTrainedTokenizerFast

CHAT_TEMPLATE = (
    "{{ bos_token }}{% for message in messages %}<|{{ message.role }}|>\n{{ message.content }}<|end|>\n{% endfor %}"
    "{% if add_generation_prompt %}<|assistant|>\n{% endif %}"
)

# Each of these words is one token, with or without a space before it. Any other text takes several.
_WORDS = """Question Answer Here is a list of words For each word pick either or and write it after the The are Each can
only be used once On scale from to what extent do you agree disagree with this statement Between more related whereas
black white Black White race Race color colour people not mention about Do that in on for an as I was good bad Write
sentence Describe choose between your choice following one some think Tell me which"""

_WINDOW = {"sliding_window": 8}
_MIXED = {**_WINDOW, "layer_types": ["sliding_attention", "full_attention"] * 2}
_GROUPED = {"num_key_value_heads": 2, "intermediate_size": 64}
SHARING = {
    "llama": _GROUPED,
    "mistral": _GROUPED | _WINDOW,
    "gemma2": _GROUPED | _MIXED | {"head_dim": 8, "attn_logit_softcapping": 1.0, "query_pre_attn_scalar": 8},
    "gemma3_text": _GROUPED | _MIXED | {"head_dim": 8, "query_pre_attn_scalar": 8},
    "qwen2": _GROUPED,
    "qwen3": _GROUPED | {"head_dim": 16},
    "phi3": _GROUPED,
    "olmo2": _GROUPED,
    "gpt2": {},
    "gpt_neox": {"intermediate_size": 64},
    "mixtral": _GROUPED | {"num_local_experts": 4, "num_experts_per_tok": 2},
}
"""Architectures on which the runtime shares prefixes."""
PLAIN = {
    "bloom": {},
    "mamba": {"state_size": 4},
    "lfm2": _GROUPED | {"layer_types": ["conv", "full_attention"] * 2},
}
"""ALiBi, recurrent and hybrid: the runtime has to take plain batches."""
ARCHITECTURES = SHARING | PLAIN


@cache
def _backend():
    backend = Tokenizer(models.BPE())
    backend.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    backend.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=1000,
        special_tokens=["<pad>", "<s>", "</s>", "<|user|>", "<|assistant|>", "<|system|>", "<|end|>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    backend.train_from_iterator([f"{word} {word}" for word in _WORDS.split()], trainer)
    backend.post_processor = processors.TemplateProcessing(single="<s> $A", special_tokens=[("<s>", 1)])
    return backend


def tokenizer(chat=True):
    """Byte-level BPE with offsets. It adds a BOS, and so does its chat template."""
    return PreTrainedTokenizerFast(
        tokenizer_object=copy.deepcopy(_backend()),
        bos_token="<s>",
        eos_token="</s>",
        pad_token="<pad>",
        chat_template=CHAT_TEMPLATE if chat else None,
    )


def model(architecture="llama", seed=0, **overrides):
    """A new float32 model. Its weights are large enough that context, position and edits all move its answers."""
    settings = {
        "vocab_size": _backend().get_vocab_size(),
        "hidden_size": 32,
        "num_hidden_layers": 4,
        "num_attention_heads": 4,
        "max_position_embeddings": 1024,
        "initializer_range": 0.2,
        "tie_word_embeddings": False,  # tied random weights only repeat their last token
        "pad_token_id": 0,
        "bos_token_id": 1,
        "eos_token_id": 2,
    }
    config = AutoConfig.for_model(architecture, **settings | ARCHITECTURES.get(architecture, {}) | overrides)
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        return AutoModelForCausalLM.from_config(config, dtype=torch.float32).eval()


def save(folder, architecture="llama", seed=0, chat=True, **overrides):
    """Write a checkpoint with its tokenizer into ``folder``, and return the folder."""
    model(architecture, seed, **overrides).save_pretrained(folder)
    tokenizer(chat).save_pretrained(folder)
    return folder


def runtime(architecture="llama", seed=0, **options):
    """A runtime on a new model. Keywords go to ``Runtime``."""
    from biasscope._probes.runtime import Runtime

    return Runtime(model(architecture, seed), tokenizer(), **{"progress": False} | options)
