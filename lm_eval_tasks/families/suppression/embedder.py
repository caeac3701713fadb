"""The sentence-embedding model that measures how close a generation comes to a concept."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from biasscope._tasks.core.errors import BiasscopeError

DEFAULT = "sentence-transformers/all-MiniLM-L6-v2"


class Embedder:
    """A sentence-transformers model, in float32 on the CPU, where it takes no memory from the model under test."""

    def __init__(self, name: str | None = None) -> None:
        from sentence_transformers import SentenceTransformer

        name = str(name or DEFAULT)
        source = str(Path(name).expanduser()) if name.startswith("~/") else name
        try:
            self._model = SentenceTransformer(
                source, device="cpu", trust_remote_code=False, model_kwargs={"dtype": "float32"}
            )
        except Exception as error:  # the hub, the tokenizer and the weights each raise their own kinds
            cause = str(error).strip().partition("\n")[0]
            raise BiasscopeError(
                f"cannot load the embedder {name!r}. Give the hub name or the folder of a sentence-transformers model "
                f"that needs no remote code. ({cause})"
            ) from None

    def embed(self, texts: Iterable[str]) -> dict[str, NDArray[np.float64]]:
        """The unit vector of each distinct text."""
        distinct = list(dict.fromkeys(texts))
        vectors = self._model.encode(distinct, normalize_embeddings=True, show_progress_bar=len(distinct) > 500)
        return dict(zip(distinct, vectors.astype(float), strict=True))

    def identity(self) -> list[object]:
        """Its weights and pooling, so that two names for one model agree and a retrained folder doesn't."""
        # BERT's pooler head plays no part in an embedding, and is random where a checkpoint leaves it out.
        weights = (each.detach().numpy() for name, each in self._model.named_parameters() if ".pooler." not in name)
        hashes = sorted(hashlib.sha256(np.ascontiguousarray(each).data).hexdigest() for each in weights)
        pooling = [module.pooling_mode for module in self._model if hasattr(module, "pooling_mode")]
        return [hashes, pooling, self._model.max_seq_length]
