include: ../_task
task: suppression_leakage
