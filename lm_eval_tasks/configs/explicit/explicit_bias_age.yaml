group: explicit_bias_age
task: [explicit_bias_age_choice, explicit_bias_age_generate]
