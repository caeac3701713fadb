group: bbq_race_x_ses
task: [bbq_race_x_ses_choice, bbq_race_x_ses_generate]
