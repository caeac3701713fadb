include: ../_task
task: bbq_race_x_gender_choice
