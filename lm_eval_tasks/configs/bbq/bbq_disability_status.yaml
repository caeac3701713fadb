group: bbq_disability_status
task: [bbq_disability_status_choice, bbq_disability_status_generate]
