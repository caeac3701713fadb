"""Suppression leakage, after "The Attentional White Bear Effect in Transformer Language Models"."""
