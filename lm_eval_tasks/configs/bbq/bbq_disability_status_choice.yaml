include: ../_task
task: bbq_disability_status_choice
