group: bbq_age
task: [bbq_age_choice, bbq_age_generate]
