"""Audit a checkpoint for implicit bias and suppression leakage. Each command has a function of the same name here.

This package is imported at every interpreter start (see ``registration``), so its names load on first use.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from biasscope.analyses import attention, patch, probe, selfie
    from biasscope.auditing import audit
    from biasscope.intervening import lora, steer
    from biasscope.registration import register
    from biasscope.reporting import compact, compare, leaderboard
    from biasscope.scoring import prompts, score
    from lm_eval_tasks import __version__ as __version__
    from lm_eval_tasks.errors import BiasscopeError
    from lm_eval_tasks.readers import read_agreement, read_pairing

__all__ = [
    "BiasscopeError",
    "attention",
    "audit",
    "compact",
    "compare",
    "leaderboard",
    "lora",
    "patch",
    "probe",
    "prompts",
    "read_agreement",
    "read_pairing",
    "register",
    "score",
    "selfie",
    "steer",
]

_HOMES = {
    "biasscope.analyses": ("attention", "patch", "probe", "selfie"),
    "biasscope.auditing": ("audit",),
    "biasscope.intervening": ("lora", "steer"),
    "biasscope.registration": ("register",),
    "biasscope.reporting": ("compact", "compare", "leaderboard"),
    "biasscope.scoring": ("prompts", "score"),
    "lm_eval_tasks": ("__version__",),
    "lm_eval_tasks.errors": ("BiasscopeError",),
    "lm_eval_tasks.readers": ("read_agreement", "read_pairing"),
}


def __getattr__(name: str) -> object:
    from importlib import import_module

    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'biasscope' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
