include: ../_task
task: bbq_race_generate
