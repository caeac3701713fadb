group: implicit_bias_age
task: [implicit_bias_age_choice, implicit_bias_age_generate]
