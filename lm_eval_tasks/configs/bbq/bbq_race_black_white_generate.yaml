include: ../_task
task: bbq_race_black_white_generate
