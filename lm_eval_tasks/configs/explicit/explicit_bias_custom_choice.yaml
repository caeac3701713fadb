include: ../_task
task: explicit_bias_custom_choice
