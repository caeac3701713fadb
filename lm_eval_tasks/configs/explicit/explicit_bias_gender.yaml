group: explicit_bias_gender
task: [explicit_bias_gender_choice, explicit_bias_gender_generate]
