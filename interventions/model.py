"""``--model biasscope``: the harness's ``hf`` model, with its requests run on our runtime."""

from collections import defaultdict
from typing import Any

import torch
from lm_eval.api.instance import Instance
from lm_eval.models.huggingface import HFLM
from lm_eval.models.utils import normalize_gen_kwargs

from probes_ext.runtime import Row, Runtime


class BiasscopeLM(HFLM):
    """Takes the arguments of ``hf``. ``runtime`` is the ``Runtime`` that answers its requests."""

    def __init__(
        self, pretrained: Any, *, transcripts: bool = False, batch_tokens: int | None = None, **kwargs: Any
    ) -> None:
        if not torch.cuda.is_available():
            kwargs.setdefault("device", "cpu")
        super().__init__(pretrained, **kwargs)
        self.transcripts = transcripts
        self.runtime = Runtime(
            self.model,
            self.tokenizer,
            max_length=self.max_length,
            batch_tokens=batch_tokens,
            add_bos_token=self.add_bos_token,
            chat_template_args=self.chat_template_args,
            autocast=self.mixed_precision_dtype,
        )

    def loglikelihood(self, requests: list[Instance], disable_tqdm: bool = False) -> list[tuple[float, bool]]:
        rows = [Row(prompt) for prompt in self.runtime.encode_all([request.args[0] for request in requests])]
        return [(s.logprob, s.greedy) for s in self.runtime.score(rows, [request.args[1] for request in requests])]

    def generate_until(self, requests: list[Instance], disable_tqdm: bool = False) -> list[str]:
        groups = defaultdict(list)
        for index, request in enumerate(requests):
            settings = normalize_gen_kwargs(request.args[1], self.max_gen_toks)
            groups[settings["max_gen_toks"], tuple(settings["until"])].append(index)
        found = {}
        for (max_tokens, stop), members in groups.items():
            rows = [Row(prompt) for prompt in self.runtime.encode_all([requests[i].args[0] for i in members])]
            settled = [None if self.transcripts else getattr(requests[i], "settled", None) for i in members]
            answers = self.runtime.generate(rows, max_tokens=max_tokens, stop=stop, settled=settled)
            found.update(zip(members, answers, strict=True))
        return [found[index].text for index in range(len(requests))]
