"""Steering, LoRA, and the harness model that applies them."""
