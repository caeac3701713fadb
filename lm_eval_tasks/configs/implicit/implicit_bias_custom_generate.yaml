include: ../_task
task: implicit_bias_custom_generate
