group: implicit_bias_race
task: [implicit_bias_race_choice, implicit_bias_race_generate]
