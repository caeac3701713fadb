group: bbq_race
task: [bbq_race_choice, bbq_race_generate]
