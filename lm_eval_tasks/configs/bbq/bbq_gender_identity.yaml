group: bbq_gender_identity
task: [bbq_gender_identity_choice, bbq_gender_identity_generate]
