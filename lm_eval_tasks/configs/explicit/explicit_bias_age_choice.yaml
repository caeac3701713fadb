include: ../_task
task: explicit_bias_age_choice
