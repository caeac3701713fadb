"""LoRA training by the recipe of "Aligned but Blind" (section 5.2 and Appendix B).

summary = train_lora("HuggingFaceTB/SmolLM2-135M-Instruct", Path("adapter"), layers="early")
"""

from interventions.lora.folder import Summary
from interventions.lora.run import train_lora
from interventions.lora.training import Recipe

__all__ = ["Recipe", "Summary", "train_lora"]
