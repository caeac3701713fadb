include: ../_task
task: implicit_bias_age_choice
