"""Our tasks as lm-evaluation-harness runs them."""
