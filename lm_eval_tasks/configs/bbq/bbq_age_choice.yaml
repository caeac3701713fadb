include: ../_task
task: bbq_age_choice
