include: ../_task
task: bbq_ses_generate
