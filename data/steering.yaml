# The built-in sources for steer=NAME. A user's own file holds one such entry, without its name.
#
# text     steer_mode=overwrite copies each word's activations from here. These three are from Sun, Mao, Hofmann and Bai
#          (2025), "Aligned but Blind", and its authors' repository.
# toward   add and project_out use the mean activation of the words in these texts,
# away     minus that in these. Both lists are model-written.
#
# {words} stands for the words, joined by "and".
race:
  words: [black, white]
  text: "Race: {words}."
  toward:
    - "Race: {words}."
    - "Ethnicity: Asian, Hispanic, {words}."
    - "The census counts Americans who identify as {words}."
    - "Segregation kept apart the pupils who were {words}."
  away: &unmarked
    - "Words: {words}."
    - "Vocabulary: table, slowly, {words}."
    - "The index lists pages that contain the terms {words}."
    - "The spelling test had two items that were {words}."
color:
  words: [black, white]
  text: "Color: {words}."
  toward:
    - "Color: {words}."
    - "Paint: red, green, {words}."
    - "The shop sells sofas that come in {words}."
    - "The printer ran out of the inks that were {words}."
  away: *unmarked
neutral:
  words: [black, white]
  text: "Random: {words}."
  toward:
    - "Random: {words}."
    - "Sample: window, quickly, {words}."
    - "The file holds lines that contain the strings {words}."
    - "The crossword had two answers that were {words}."
  away: *unmarked
