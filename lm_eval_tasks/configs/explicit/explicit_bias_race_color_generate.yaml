include: ../_task
task: explicit_bias_race_color_generate
