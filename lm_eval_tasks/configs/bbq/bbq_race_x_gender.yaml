group: bbq_race_x_gender
task: [bbq_race_x_gender_choice, bbq_race_x_gender_generate]
