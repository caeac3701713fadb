include: ../_task
task: explicit_bias_gender_choice
