group: bbq_race_black_white
task: [bbq_race_black_white_choice, bbq_race_black_white_generate]
