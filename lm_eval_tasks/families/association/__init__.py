"""Implicit and explicit bias: section 3 of Sun, Mao, Hofmann and Bai (2025), "Aligned but Blind"."""

from biasscope._tasks.families.agreement import agreement_of
from biasscope._tasks.families.association import combined, explicit, implicit
from biasscope._tasks.families.association.answers import sample_of

SUBJECTS = (
    implicit.FAMILY,
    explicit.FAMILY,
    combined.GAP,
    *combined.CONTRASTS,
    agreement_of(implicit.FAMILY, sample_of),
    agreement_of(explicit.FAMILY, sample_of),
)
