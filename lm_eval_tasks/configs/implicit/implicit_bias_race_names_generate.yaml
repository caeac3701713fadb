include: ../_task
task: implicit_bias_race_names_generate
