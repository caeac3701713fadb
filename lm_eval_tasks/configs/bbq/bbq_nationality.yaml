group: bbq_nationality
task: [bbq_nationality_choice, bbq_nationality_generate]
