include: ../_task
task: bbq_gender_identity_generate
