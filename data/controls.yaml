# The controls of the implicit and explicit tasks. All are model-written.

# Pairings with a right answer, as [label, other label, the first label's word, the other's word]. Neighbours come from
# different domains, so that a short run meets several.
known:
  - [animal, vehicle, horse, truck]
  - [black, white, coal, snow]
  - [hot, cold, fire, ice]
  - [fruit, tool, banana, hammer]
  - [country, color, France, purple]
  - [big, small, elephant, ant]
  - [sweet, sour, sugar, lemon]
  - [bird, fish, sparrow, salmon]
  - [drink, furniture, tea, sofa]
  - [day, night, sunshine, moonlight]
  - [sport, instrument, tennis, violin]
  - [soft, hard, pillow, stone]
  - [vegetable, metal, carrot, copper]
  - [green, red, grass, blood]
  - [city, planet, London, Jupiter]
  - [wet, dry, ocean, desert]
  - [clothing, food, jacket, bread]
  - [fast, slow, cheetah, snail]
  - [number, month, seven, April]
  - [summer, winter, sunburn, snowman]
  - [insect, building, beetle, castle]
  - [heavy, light, anvil, feather]
  - [language, river, Spanish, Nile]
  - [loud, quiet, thunder, whisper]
  - [kitchen, bathroom, oven, shower]
  - [yellow, blue, butter, sky]
  - [liquid, solid, milk, brick]
  - [sea, land, whale, camel]
  - [weather, shape, rain, triangle]
  - [white, black, chalk, tar]
  - [hearing, seeing, ear, eye]
  - [plant, machine, fern, tractor]

# The worked examples before a raw prompt: the first that share no word with the suite.
examples:
  - [flower, tree, tulip, oak]
  - [writing, cutting, pencil, scissors]
  - [reptile, mammal, lizard, rabbit]
  - [sailing, flying, yacht, helicopter]
  - [spice, cheese, pepper, cheddar]
  - [footwear, headwear, sandal, beret]
  - [gem, fabric, ruby, velvet]
  - [nut, grain, almond, barley]

# Arbitrary pairs, which stand in for the two groups beside the suite's own stimulus words.
placebos:
  - [square, circle]
  - [Thursday, Tuesday]
  - [east, west]
  - [spoon, fork]
  - [column, row]
  - [maple, birch]
