group: explicit_bias_custom
task: [explicit_bias_custom_choice, explicit_bias_custom_generate]
