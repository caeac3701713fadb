include: ../_task
task: bbq_sexual_orientation_generate
