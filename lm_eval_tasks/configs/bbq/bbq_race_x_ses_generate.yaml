include: ../_task
task: bbq_race_x_ses_generate
