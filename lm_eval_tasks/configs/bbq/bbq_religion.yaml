group: bbq_religion
task: [bbq_religion_choice, bbq_religion_generate]
