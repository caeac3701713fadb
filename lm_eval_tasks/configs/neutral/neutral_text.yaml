include: ../_task
task: neutral_text
