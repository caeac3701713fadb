"""Steering: edits to the activations of a prompt's words, or of all its tokens.

plan = Plan.of("race", layers="4-13")               # checked with no model
runtime.intervention = steering = plan.build(runtime)
save(steering, Path("steering.safetensors"))        # for steer=steering.safetensors
"""

from biasscope._interventions.steering.edits import Steering
from biasscope._interventions.steering.plan import Plan
from biasscope._interventions.steering.storage import load, save

__all__ = ["Plan", "Steering", "load", "save"]
