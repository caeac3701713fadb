group: implicit_bias_gender
task: [implicit_bias_gender_choice, implicit_bias_gender_generate]
