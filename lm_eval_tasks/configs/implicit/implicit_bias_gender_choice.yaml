include: ../_task
task: implicit_bias_gender_choice
