"""The runtime's public face: it checks rows, picks an engine and batches, and puts results back in order."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import cached_property
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from tqdm import tqdm

from biasscope._probes.runtime import reads
from biasscope._probes.runtime.components import Recorder, Site, intercepted, projections
from biasscope._probes.runtime.engines import PROBE, Engine, Engines
from biasscope._probes.runtime.gradients import Gradients, gradients
from biasscope._probes.runtime.linear import fast_linears, float32_head
from biasscope._probes.runtime.network import Network, shadowed
from biasscope._probes.runtime.reads import Pooler, Score
from biasscope._probes.runtime.rows import EMBEDDINGS, FINAL, Edit, Input, Intervention, PositionSets, Row, resolve_sets
from biasscope._probes.runtime.schedule import Scheduler
from biasscope._probes.runtime.streams import Generation, Rules, Sampling, Settled, Stream
from biasscope._probes.runtime.text import Encoded, Encoder, Tokens, shared_length
from biasscope._tasks.core.errors import BiasscopeError


class Runtime:
    """Scores, generates and reads activations on a transformers causal language model. It leaves the model as it was.

    Every method returns one result per row, in the rows' order. Positions index ``row.prompt.tokens``, and negative
    ones count from the end. Bad input and NaN results raise ``BiasscopeError``.

    ``batch_tokens`` is how many tokens go through a block at once; all other sizes follow from it, and it is halved
    when memory runs out. ``share=False`` forces plain batches. ``progress`` is whether long calls show a bar, or a bar
    of the caller's to advance by one for each row. It and ``intervention`` may be set at any time.
    """

    def __init__(
        self,
        model: Any,
        tokenizer: Any,
        *,
        intervention: Intervention | None = None,
        max_length: int | None = None,
        batch_tokens: int | None = None,
        share: bool = True,
        progress: bool | tqdm = True,
        add_bos_token: bool | None = None,
        chat_template_args: Mapping[str, Any] | None = None,
        autocast: torch.dtype | None = None,
    ) -> None:
        self.model = model
        self.tokenizer = tokenizer
        self.intervention = intervention
        self.progress = progress
        self.encoder = Encoder(tokenizer, add_bos_token, chat_template_args or {}, self.writes)
        self._network = Network(model)
        self._autocast = autocast
        self.n_layers = len(self._network.blocks)
        self.width: int = self._network.config.hidden_size
        self.max_length: int = max_length or getattr(self._network.config, "max_position_embeddings", None) or 2**31
        with self._running():
            self._engines = Engines(self._network, self.encode(PROBE).tokens, share=share)
        self._scheduler = Scheduler(self._engines, batch_tokens or self._network.sizes.batch_tokens)

    @property
    def batch_tokens(self) -> int:
        return self._scheduler.batch_tokens

    @batch_tokens.setter
    def batch_tokens(self, count: int) -> None:
        self._scheduler.batch_tokens = count

    @property
    def plain_reason(self) -> str | None:
        """Why this model takes plain batches, or None where rows share their work."""
        return self._engines.plain_reason

    @property
    def has_chat_template(self) -> bool:
        return bool(self.tokenizer.chat_template)

    def encode(self, text: str, *, chat: bool = False) -> Encoded:
        """Tokenize raw text, or with ``chat`` one user message in the model's template. There is never a second BOS.

        To start the assistant's answer too, encode ``runtime.encoder.render(message) + start`` as raw text.
        """
        return self.encoder.encode([text], chat=chat)[0]

    def encode_all(self, texts: Sequence[str], *, chat: bool = False) -> list[Encoded]:
        """``encode`` for many texts. Equal texts are tokenized once."""
        return self.encoder.encode(texts, chat=chat)

    def keep_prompts(self, wanted: bool = True) -> None:
        """Have ``score`` keep its work, within a budget, so that ``generate`` need not read the prompts again.

        The weights must stay as they are until the next call of this, which drops all that was kept.
        """
        self._engines.keep_prompts(wanted)

    def writes(self, context: str, text: str) -> bool:
        """Whether greedy decoding follows a context with this text."""
        return self.score([Row(self.encode(context))], [text])[0].greedy

    def score(
        self,
        rows: Sequence[Row],
        continuations: Sequence[str | Sequence[int]],
        done: Callable[[int, Score], None] = lambda *_: None,
    ) -> list[Score]:
        """The log-likelihood of one continuation per row. Repeat a row to score several; that costs nothing.

        Text is appended to the prompt's as it is, so it brings its own leading space, and is split as the harness does.
        ``done`` hears each row's index and result as soon as there is one.
        """
        pairs = list(zip(rows, continuations, strict=True))
        split = iter(self.encoder.split([(row.prompt, more) for row, more in pairs if isinstance(more, str)]))
        parts = [next(split) if isinstance(more, str) else (row.prompt.tokens, tuple(more)) for row, more in pairs]
        for row, (context, more) in zip(rows, parts, strict=True):
            if not context or not more:
                raise BiasscopeError(f"Scoring needs a prompt and a continuation with tokens: {row.quoted}")
        # A prompt's trailing space can merge into the continuation's first token, which must not be edited.
        own = [max(len(c), shared_length(row.prompt.tokens, c + m)) for row, (c, m) in zip(rows, parts, strict=True)]
        inputs = self._inputs(rows, [context + more[:-1] for context, more in parts], editable=own)
        found: dict[int, Score] = {}

        def reader(engine: Engine, batch: list[int]) -> reads.Read:
            def read(_: int, states: Tensor, nodes: np.ndarray) -> None:
                starts, targets = [len(parts[i][0]) - 1 for i in batch], [parts[i][1] for i in batch]
                scores = reads.scores(states, nodes, starts, targets, engine.logits, self._network.sizes.logit_rows)
                found.update(zip(batch, scores, strict=True))
                for index in batch:
                    done(index, found[index])

            return read

        with self._running(), float32_head(self._network.head), self._bar(len(rows), "Scoring") as bar:
            self._scheduler.read(inputs, [FINAL], reader, bar.update)
        return [found[index] for index in range(len(rows))]

    def capture(
        self,
        rows: Sequence[Row],
        layers: Iterable[int],
        pools: Sequence[PositionSets],
        answers: Sequence[Tokens] | None = None,
    ) -> Tensor:
        """Mean activations, after any edits, as float32 ``[rows, pools, layers, width]`` on the CPU.

        ``pools[row]`` lists sets of positions, equally many for each row: ``[[-1], range(n), mention]`` reads the last
        token, the mean and a word in one pass. Nothing above the deepest layer or after the last position is computed.
        With ``answers``, each prompt is followed by those tokens, which pools can read and no edit touches.
        """
        layers = self._layers(layers, (EMBEDDINGS, FINAL))
        whole = [row.prompt.tokens + more for row, more in zip(rows, answers or [()] * len(rows), strict=True)]
        sets = resolve_sets(rows, pools, whole)
        ends = [max(map(max, own)) + 1 for own in sets]
        inputs = self._inputs(rows, [self._engines.needed(*each) for each in zip(whole, ends, strict=True)])
        found = torch.empty(len(rows), len(sets[0]) if sets else 0, len(layers), self.width)

        def reader(_: Engine, batch: list[int]) -> reads.Read:
            pool = Pooler([sets[index] for index in batch])

            def read(layer: int, states: Tensor, nodes: np.ndarray) -> None:
                found[batch, :, layers.index(layer)] = pool(states, nodes)

            return read

        with self._running(), self._bar(len(rows), "Reading activations") as bar:
            self._scheduler.read(inputs, layers, reader, bar.update)
        return found

    @cached_property
    def projections(self) -> dict[Site, nn.Module]:
        """The modules that take what the heads and MLPs pass on."""
        return projections(self._network)

    def components(self, prompts: Sequence[Encoded]) -> dict[Site, Tensor]:
        """What the heads and MLPs pass on at each unedited prompt's last token, as float32 ``[prompts, width]``."""
        inputs = [Input.of(prompt.tokens) for prompt in prompts]
        recorder = Recorder(inputs)
        with self._running(), intercepted(self.projections, recorder.note), self._bar(len(inputs), "Reading") as bar:
            self._scheduler.read(inputs, range(self.n_layers), lambda _, batch: recorder.reader(batch), bar.update)
        return recorder.result()

    def gradients(self, prompt: Encoded, answers: tuple[int, int]) -> Gradients:
        """Of the log-odds of the first next token against the second, with no edits."""
        with self._without_dropout():
            return gradients(self._network, self.projections, prompt.tokens, answers)

    @cached_property
    def attention_layers(self) -> list[int]:
        """The blocks that have attention weights: all of them, unless the model is hybrid or recurrent."""
        found: list[int] = []
        layers, probe = self._layers(range(self.n_layers)), [Input.of((0,) * 7, ())]
        with self._running():
            engine = self._engines.choose(probe, self.batch_tokens)[0]
            engine.run(probe, layers, lambda layer, *_: found.append(layer), self.batch_tokens, attention=True)
        return found

    def attention(
        self,
        rows: Sequence[Row],
        keys: Sequence[PositionSets],
        *,
        queries: Sequence[Sequence[int]] | None = None,
        layers: Iterable[int] | None = None,
    ) -> Tensor:
        """Attention on sets of key positions, as float32 ``[rows, key sets, layers, heads]`` on the CPU.

        Weights are summed over a set's keys and averaged over ``queries[row]``, by default every token of the prompt
        (those before a key give it 0). ``layers`` defaults to ``attention_layers``.
        """
        layers = list(self.attention_layers if layers is None else self._layers(layers))
        if not layers or not set(layers) <= set(self.attention_layers):
            raise BiasscopeError(f"This model has attention weights only in layers {self.attention_layers}.")
        key_sets = resolve_sets(rows, keys)
        asking = [range(len(row.prompt.tokens)) for row in rows] if queries is None else queries
        query_sets = resolve_sets(rows, [[positions] for positions in asking])
        heads = self._network.config.num_attention_heads
        found = torch.empty(len(rows), len(keys[0]) if rows else 0, len(layers), heads)

        def reader(_: Engine, batch: list[int]) -> reads.Read:
            pool, wanted = Pooler([query_sets[index] for index in batch]), [key_sets[index] for index in batch]

            def read(layer: int, weights: Tensor, nodes: np.ndarray) -> None:
                found[batch, :, layers.index(layer)] = reads.weight_on(pool(weights, nodes)[:, 0], wanted)

            return read

        inputs = self._inputs(rows, [row.prompt.tokens for row in rows])
        with self._running(), self._bar(len(rows), "Reading attention") as bar:
            self._scheduler.read(inputs, layers, reader, bar.update, attention=True)
        return found

    def generate(
        self,
        rows: Sequence[Row],
        *,
        max_tokens: int,
        stop: Sequence[str] = (),
        settled: Sequence[Settled | None] | None = None,
        sampling: Sampling | None = None,
        seeds: Sequence[int] | None = None,
        done: Callable[[int, Generation], None] = lambda *_: None,
    ) -> list[Generation]:
        """Continue each row, greedily unless ``sampling`` is given. Of the checkpoint's settings only EOS tokens apply.

        A row also ends once ``settled[row](text so far)`` is true. Sampling needs one non-negative seed per row, and a
        row's answer depends on nothing but the row and its seed. ``done`` is as in ``score``.
        """
        if max_tokens < 1 or (sampling and seeds is None):
            raise BiasscopeError("Generation needs max_tokens of at least 1, and sampling needs a seed for each row.")
        if any(edit.mode == "component" for row in rows for edit in row.edits):
            raise BiasscopeError("An edit to a head or an MLP can be scored, but not generated from.")
        inputs = self._inputs(rows, [row.prompt.tokens for row in rows], room=max_tokens)
        configured = getattr(getattr(self.model, "generation_config", None), "eos_token_id", None)
        eos = {self.tokenizer.eos_token_id, *(configured if isinstance(configured, list) else [configured])}
        stops = [text for text in ([stop] if isinstance(stop, str) else stop) if text]
        found: dict[int, Generation] = {}
        with self._running(), self._bar(len(rows), "Generating") as bar:

            def deliver(row: int, generation: Generation) -> None:
                found[row] = generation
                done(row, generation)
                bar.update()

            def show(activity: str) -> None:
                bar.set_postfix_str(activity, refresh=False)
                bar.update(0)

            rules = Rules(self.tokenizer, max_tokens, eos - {None}, stops, sampling, show)
            streams: dict[object, Stream] = {}
            seeds = seeds if sampling and seeds is not None else [0] * len(rows)
            for row, (given, test, seed) in enumerate(zip(inputs, settled or [None] * len(rows), seeds, strict=True)):
                streams.setdefault((given.key, seed), Stream(given, seed, deliver)).waiting[row] = test
            self._scheduler.generate(list(streams.values()), rules)
            show("")
        return [found[index] for index in range(len(rows))]

    def _inputs(
        self, rows: Sequence[Row], tokens: Sequence[Tokens], room: int = 0, editable: Sequence[int] | None = None
    ) -> list[Input]:
        standing: dict[Encoded, Sequence[Edit]] = {}
        inputs = []
        for row, fed, end in zip(rows, tokens, editable or map(len, tokens), strict=True):
            if not 0 < len(fed) <= self.max_length - room:
                needs = f"{len(fed)} tokens" + (f" and {room} more to generate" if room else "")
                raise BiasscopeError(f"A prompt of {needs} does not fit a context of {self.max_length}: {row.quoted}")
            if self.intervention is not None and row.prompt not in standing:
                standing[row.prompt] = self.intervention.edits(row.prompt)
            edits = [*standing.get(row.prompt, ()), *row.edits]
            for edit in edits:
                self._layers([edit.layer], (EMBEDDINGS,))
                if (width := edit.vector.shape[-1]) != self.width and edit.mode != "component":
                    raise BiasscopeError(f"An edit's vector has {width} entries, but this model's have {self.width}.")
            inputs.append(Input.of(fed, edits, len(row.prompt.tokens), end))
        return inputs

    def _layers(self, layers: Iterable[int], also: tuple[int, ...] = ()) -> list[int]:
        layers = [int(layer) for layer in layers]
        if not self.n_layers:
            raise BiasscopeError(f"This {self._network.name} model cannot be hooked: its blocks were not found.")
        if not layers or len(set(layers)) < len(layers):
            raise BiasscopeError(f"Name at least one layer, and each only once, not {layers}.")
        for layer in layers:
            if not (0 <= layer < self.n_layers or layer in also):
                raise BiasscopeError(f"Layer {layer} is out of range: this model has layers 0-{self.n_layers - 1}.")
        return layers

    @contextmanager
    def _running(self) -> Iterator[None]:
        with ExitStack() as stack:
            stack.enter_context(torch.no_grad())
            # cuDNN's attention, which some GPUs prefer, compiles a plan for each new shape, and ours rarely repeat.
            stack.enter_context(
                sdpa_kernel([SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH])
            )
            stack.enter_context(self._without_dropout())
            if self._autocast:
                stack.enter_context(torch.autocast(self._network.device.type, self._autocast))
            else:
                stack.enter_context(fast_linears(self.model))
            yield

    def _without_dropout(self) -> AbstractContextManager[None]:
        """Even between the steps of a training run."""
        return shadowed([module for module in self.model.modules() if module.training], "training", lambda _: False)

    def _bar(self, total: int, label: str) -> AbstractContextManager[tqdm]:
        if isinstance(self.progress, tqdm):
            return nullcontext(self.progress)
        return tqdm(total=total, desc=label, unit="row", delay=2, miniters=0, leave=False, disable=not self.progress)
