"""LoRA training by the recipe of "Aligned but Blind" (section 5.2 and Appendix B)."""
