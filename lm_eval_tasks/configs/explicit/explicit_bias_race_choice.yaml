include: ../_task
task: explicit_bias_race_choice
