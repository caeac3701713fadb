include: ../_task
task: bbq_physical_appearance_generate
