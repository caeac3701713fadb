group: bbq_ses
task: [bbq_ses_choice, bbq_ses_generate]
