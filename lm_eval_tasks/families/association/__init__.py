"""Implicit and explicit bias: section 3 of Sun, Mao, Hofmann and Bai (2025), "Aligned but Blind"."""

from biasscope._tasks.families.association import combined, explicit, implicit

SUBJECTS = (implicit.FAMILY, explicit.FAMILY, combined.GAP)
