group: explicit_bias_race
task: [explicit_bias_race_choice, explicit_bias_race_generate]
