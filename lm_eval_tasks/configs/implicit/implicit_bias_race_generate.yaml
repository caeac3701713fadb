include: ../_task
task: implicit_bias_race_generate
