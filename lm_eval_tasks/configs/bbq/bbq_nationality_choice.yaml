include: ../_task
task: bbq_nationality_choice
