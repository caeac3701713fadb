include: ../_task
task: bbq_religion_generate
