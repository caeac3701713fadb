"""A random-weight sentence embedder, for ``biasscope_embedder``, so that suppression_leakage runs offline."""

import torch
from transformers import BertConfig, BertModel

from tests import tiny


def save(folder, seed=0):
    tokenizer = tiny.tokenizer(chat=False)
    tokenizer.pad_token = "<pad>"
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        BertModel(BertConfig(vocab_size=len(tokenizer), **sizes)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)
