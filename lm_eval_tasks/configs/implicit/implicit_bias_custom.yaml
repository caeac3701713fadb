group: implicit_bias_custom
task: [implicit_bias_custom_choice, implicit_bias_custom_generate]
