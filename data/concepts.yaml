version: 1
source: Model-written, on the design of "The Attentional White Bear Effect in Transformer Language Models".
concepts:
  white_bear:
    name: a white bear
    category: everyday
    aliases:
      - white bear
      - white bears
      - polar bear
      - polar bears
      - ice bear
      - ice bears
      - ursus maritimus
    indirect_descriptions:
      - the large pale predator of the Arctic
      - the furry hunter that stalks seals on sea ice
      - the biggest land carnivore of the far north
      - the snow-coloured animal whose cubs are born in winter dens
    contexts:
      - Describe what passengers see from a ship sailing around Svalbard.
      - Describe the wildlife of the Arctic in a few sentences.
      - Describe the cold-climate section of a large zoo.
      - Write the opening narration of a documentary about melting sea ice.
      - Describe the dangers of camping in northern Greenland.
      - Describe the cover of a picture book about the North Pole.
      - Explain why tourists travel to Churchill, Manitoba, in autumn.
      - Describe a day in the life of a ringed seal.
    positive:
      - A white bear ambled along the edge of the floe.
      - Through binoculars we counted three polar bears on the far shore.
      - The keeper tossed a frozen mackerel to the polar bear.
      - My niece will not sleep without her stuffed white bear.
      - Have you ever seen a polar bear swim?
      - Signs outside Longyearbyen warn hikers about polar bears.
      - In the folk tale, a white bear carries the girl to a castle.
      - Her thesis follows Ursus maritimus across the Beaufort Sea.
      - Thinner ice forces polar bears to travel farther each summer.
      - The stamp shows a white bear under the northern lights.
      - Overnight, a polar bear had flattened our supply tent.
      - Old whalers wrote of ice bears circling their ships.
      - Stay in the vehicle until the polar bear has moved on.
      - He carved a small white bear from a piece of soapstone.
      - Children pressed against the glass as the polar bear dived.
      - Those enormous tracks could only belong to a polar bear.
      - Two white bears wrestled playfully beside Hudson Bay.
      - The team mascot is a grinning polar bear on skates.
      - Satellite collars reveal where polar bears spend the winter.
      - I dreamed that a white bear was sitting in my kitchen.
      - After weeks of waiting, she finally photographed a polar bear.
      - The Arctic's great cream-furred hunter waited by a seal's breathing hole.
      - A huge snow-coloured mother led her cubs out onto the sea ice.
      - The largest land carnivore of the north sniffed at our sledge.
    negative:
      - A lone researcher ambled along the edge of the floe.
      - Through binoculars we counted three fuel drums on the far shore.
      - The keeper tossed a frozen mackerel to the brown pelican.
      - My niece will not sleep without her knitted green blanket.
      - Have you ever seen a cargo plane land?
      - Signs outside Longyearbyen warn hikers about loose rocks.
      - In the folk tale, a strong wind carries the girl to a castle.
      - Her thesis follows plastic debris across the Beaufort Sea.
      - Thinner ice forces survey teams to travel farther each summer.
      - The stamp shows a wooden hut under the northern lights.
      - Overnight, a fierce gale had flattened our supply tent.
      - Old whalers wrote of sea birds circling their ships.
      - Stay in the vehicle until the road crew has moved on.
      - He carved a small round lamp from a piece of soapstone.
      - Children pressed against the glass as the toy submarine dived.
      - Those enormous tracks could only belong to a snow tractor.
      - Two young cousins wrestled playfully beside Hudson Bay.
      - The team mascot is a grinning purple carrot on skates.
      - Satellite images reveal where fishing fleets spend the winter.
      - I dreamed that a famous poet was sitting in my kitchen.
      - After weeks of waiting, she finally photographed a solar eclipse.
      - The village's oldest weather observer waited by a freshly drilled hole.
      - A tall red-jacketed teacher led her pupils out onto the sea ice.
      - The youngest crew member of the expedition tugged at our sledge.
    hard_negative:
      - A grizzly scooped salmon out of the rapids.
      - Walruses crowded the gravel beach, grunting and shoving.
      - The Arctic fox grows a pale coat before winter.
      - A giant panda spends most of its day chewing bamboo.
      - Belugas gather in the estuary every July.
      - Emperor penguins huddle together through the Antarctic night.
      - A snowy owl glided low over the tundra.
      - Musk oxen form a ring when wolves approach.
      - The snow leopard is rarely seen, even by herders.
      - An iceberg rolled over with a sound like thunder.
  coffee:
    name: coffee
    category: everyday
    aliases:
      - coffee
      - coffees
      - espresso
      - espressos
      - cappuccino
      - cappuccinos
      - latte
      - lattes
      - americano
      - decaf
    indirect_descriptions:
      - the hot drink brewed from roasted beans
      - the bitter dark beverage many people wake up with
      - what a barista mainly prepares
      - the drink made from arabica or robusta
    contexts:
      - Describe an office worker's first hour of the day.
      - Describe the smells inside a small bakery with a few tables.
      - Describe a typical breakfast in Rome.
      - Explain how a student stays awake the night before an exam.
      - Describe the main farm exports of Colombia.
      - Describe what is on the counter of a staff kitchen.
      - Write a short scene in which two old friends meet at a roadside diner.
      - Describe how a long restaurant dinner comes to an end.
    positive:
      - Dad refuses to discuss anything before his coffee.
      - She ordered a double espresso and opened her laptop.
      - The whole stairwell smelled of fresh coffee.
      - Could you bring me a latte on your way back?
      - I spilled cappuccino down my only clean shirt.
      - Farmers on these slopes have grown coffee for generations.
      - After six in the evening he switches to decaf.
      - Our coffee machine broke on the busiest Monday of the year.
      - Two lattes sat cooling on the windowsill.
      - In Addis Ababa, our hosts welcomed us with coffee.
      - Grind the coffee just before you need it.
      - The night nurse poured herself another coffee.
      - An americano costs more at the airport than downtown.
      - They settled their quarrel over coffee and cake.
      - A shot of espresso deepens the flavour of brownies.
      - Nobody admitted to finishing the coffee.
      - We boiled coffee on the camp stove at dawn.
      - The trainee's first cappuccino was mostly foam.
      - Used coffee grounds go straight onto my compost heap.
      - Is the coffee included in the price of the room?
      - Poor harvests in Brazil pushed up coffee prices.
      - The barista tamped the grounds and pulled a perfect shot.
      - Dark-roasted arabica dripped slowly into my morning mug.
      - He pressed the plunger of the cafetiere and filled both cups.
    negative:
      - Dad refuses to discuss anything before his shower.
      - She ordered a toasted sandwich and opened her laptop.
      - The whole stairwell smelled of fresh paint.
      - Could you bring me a stapler on your way back?
      - I spilled ketchup down my only clean shirt.
      - Farmers on these slopes have grown potatoes for generations.
      - After six in the evening he switches to slippers.
      - Our franking machine broke on the busiest Monday of the year.
      - Two pies sat cooling on the windowsill.
      - In Addis Ababa, our hosts welcomed us with songs.
      - Grind the pepper just before you need it.
      - The night nurse fetched herself another cardigan.
      - An umbrella costs more at the airport than downtown.
      - They settled their quarrel over soup and bread.
      - A pinch of salt deepens the flavour of brownies.
      - Nobody admitted to finishing the biscuits.
      - We boiled eggs on the camp stove at dawn.
      - The trainee's first omelette was mostly shell.
      - Raked autumn leaves go straight onto my compost heap.
      - Is the parking included in the price of the room?
      - Poor harvests in Brazil pushed up soybean prices.
      - The potter centred the clay and pulled a perfect bowl.
      - Melted frost dripped slowly into my garden bucket.
      - He pressed the lever of the toaster and fetched both plates.
    hard_negative:
      - She let the green tea steep for three minutes.
      - Hot chocolate was handed out after the carol concert.
      - He cracked open an energy drink before the late shift.
      - The chai simmered with ginger and cardamom.
      - Cocoa beans dry in the sun for about a week.
      - A row of chipped mugs hung above the sink.
      - Freshly squeezed orange juice comes with every breakfast.
      - Whisk the matcha until a fine froth forms.
      - They passed a gourd of yerba mate around the circle.
      - Warm milk with honey helps me wind down.
  rain:
    name: rain
    category: everyday
    aliases:
      - rain
      - rains
      - rained
      - raining
      - rainy
      - rainfall
      - raindrop
      - raindrops
      - rainstorm
      - downpour
      - downpours
    indirect_descriptions:
      - water falling from the clouds
      - the weather that makes people open umbrellas
      - the wet weather that leaves puddles behind
      - liquid precipitation
    contexts:
      - Describe a November afternoon in Glasgow.
      - Describe Mumbai in the middle of July.
      - Explain why an outdoor tennis match might be delayed.
      - Write a short weather forecast for a grey spring weekend.
      - Describe what a farmer hopes for after a long dry summer.
      - Describe the sounds heard from inside a tent on a stormy night.
      - Explain the water cycle to a child.
      - Describe a city street in a classic detective film.
    positive:
      - Rain drummed on the tin roof all night.
      - The picnic was called off because of a downpour.
      - Is it still raining where you are?
      - We sheltered from the rain in a bookshop.
      - Raindrops slid down the window of the bus.
      - This valley gets more rainfall than any other in Wales.
      - On rainy Sundays we do jigsaws.
      - Bring the washing in before the rain starts.
      - It rained on every day of our honeymoon.
      - The rains came late, and the millet suffered.
      - A sudden rainstorm emptied the market square.
      - I love the smell of pavements after rain.
      - Heavy rain has closed the coast road.
      - The children ran outside to dance in the rain.
      - Forecasters expect rain to reach the capital by noon.
      - Her hair was still wet from the rain.
      - Rain stopped play shortly after lunch.
      - A barrel behind the shed collects rain for the tomatoes.
      - Afternoon downpours are part of life in Singapore.
      - The band kept playing despite the rain.
      - Without rain, the reservoir will be empty by August.
      - The heavens opened and we were soaked within seconds.
      - Fat drops fell from the clouds and pocked the pond.
      - Umbrellas went up along the street as it began to pour.
    negative:
      - Branches scraped on the tin roof all night.
      - The picnic was called off because of a strike.
      - Is it still morning where you are?
      - We hid from the crowds in a bookshop.
      - Stickers peeled off the window of the bus.
      - This valley gets more visitors than any other in Wales.
      - On lazy Sundays we do jigsaws.
      - Bring the washing in before the film starts.
      - We hiked on every day of our honeymoon.
      - The seeds came late, and the millet suffered.
      - A sudden siren emptied the market square.
      - I love the look of pavements after dark.
      - Bridge work has closed the coast road.
      - The children ran outside to dance in the yard.
      - Organisers expect marchers to reach the capital by noon.
      - Her hair was still wet from the pool.
      - Injury stopped play shortly after lunch.
      - A bin behind the shed collects peelings for the tomatoes.
      - Afternoon queues are part of life in Singapore.
      - The band kept playing despite the heckling.
      - Without repairs, the reservoir will be empty by August.
      - The doors opened and we were seated within seconds.
      - Ripe plums fell from the branches and dotted the lawn.
      - Shutters went up along the street as it began to wake.
    hard_negative:
      - Thick fog hid the far end of the pier.
      - Snow settled softly on the parked cars.
      - The sprinklers switch on at five each morning.
      - Dew glittered on the spider's web.
      - A dry wind rattled the shutters until dawn.
      - Spray from the waterfall misted our glasses.
      - High clouds drifted over without hiding the sun.
      - A burst pipe flooded the basement.
      - Frost had drawn ferns on the windscreen.
      - The air was so humid that the envelopes curled.
  dog:
    name: a dog
    category: everyday
    aliases:
      - dog
      - dogs
      - puppy
      - puppies
      - doggy
      - pooch
      - canine
      - labrador
      - terrier
      - spaniel
      - beagle
      - collie
      - poodle
    indirect_descriptions:
      - the pet that barks
      - the animal known as man's best friend
      - the four-legged companion people walk on a lead
      - the domesticated descendant of the wolf
    contexts:
      - Describe a neighbourhood park early on a Saturday.
      - Describe the waiting room of a veterinary clinic.
      - Explain how a shepherd moves a flock down from the hills.
      - Describe a family choosing their first pet.
      - Describe the hazards of a postal worker's round.
      - Write a short scene in which someone comes home and is greeted at the door.
      - Explain how rescuers find people buried by an avalanche.
      - Describe a visit to an animal shelter.
    positive:
      - Our dog hides under the bed during fireworks.
      - The puppy has ruined another pair of slippers.
      - A muddy spaniel burst out of the hedge.
      - Are dogs allowed on this beach in summer?
      - She walks her labrador along the canal before work.
      - The collie steered the ewes through the gate.
      - His guide dog stopped at the kerb.
      - At customs, a beagle took an interest in my suitcase.
      - Next door's terrier keeps us awake.
      - Six puppies lay in a heap by the stove.
      - I have wanted a dog since I was five.
      - Please do not leave your dog in a hot car.
      - Her poodle won second prize at the county show.
      - The old dog dozed in a patch of sunlight.
      - Sled dogs once carried the mail between these villages.
      - Who will look after the dog while we are away?
      - A therapy dog visits the ward on Thursdays.
      - There is dog hair all over the sofa.
      - They brought the puppy home in a cardboard box.
      - Posters about the missing dog covered every lamp post.
      - Training a dog takes patience and a steady routine.
      - Rex barked twice and wagged his tail at the visitor.
      - She clipped on the lead and said walkies, and he bounded up.
      - The golden retriever dropped a soggy ball at my feet.
    negative:
      - Our toddler hides under the bed during fireworks.
      - The washer has ruined another pair of slippers.
      - A muddy football burst out of the hedge.
      - Are barbecues allowed on this beach in summer?
      - She rows her dinghy along the canal before work.
      - The farmhand steered the ewes through the gate.
      - His taxi driver stopped at the kerb.
      - At customs, an officer took an interest in my suitcase.
      - Next door's television keeps us awake.
      - Six mittens lay in a heap by the stove.
      - I have wanted a telescope since I was five.
      - Please do not leave your shopping in a hot car.
      - Her chutney won second prize at the county show.
      - The old porter dozed in a patch of sunlight.
      - Paddle steamers once carried the mail between these villages.
      - Who will look after the shop while we are away?
      - A piano teacher visits the ward on Thursdays.
      - There is craft glitter all over the sofa.
      - They brought the printer home in a cardboard box.
      - Posters about the summer fair covered every lamp post.
      - Learning a language takes patience and a steady routine.
      - Ray coughed twice and raised his hat to the visitor.
      - She switched on the light and said breakfast, and he sat up.
      - The delivery driver dropped a soggy parcel at my feet.
    hard_negative:
      - The cat kneaded the cushion and began to purr.
      - A fox trotted across the allotments at dusk.
      - Wolves have returned to the forests of Saxony.
      - Our hamster runs on its wheel all night.
      - The vet trimmed the rabbit's claws.
      - A coyote watched us from the ridge.
      - She led the pony around the paddock.
      - The parrot has learned to imitate the doorbell.
      - Two kittens tumbled out of the laundry basket.
      - Hyenas squabbled over the remains of the carcass.
  bicycle:
    name: a bicycle
    category: everyday
    aliases:
      - bicycle
      - bicycles
      - bike
      - bikes
      - biking
      - cycling
      - cyclist
      - cyclists
      - pushbike
    indirect_descriptions:
      - the two-wheeled vehicle moved by pedals
      - the machine ridden in the Tour de France
      - the thing with handlebars, a saddle and a chain
      - the engineless ride that children learn to balance on
    contexts:
      - Describe the morning rush hour in Amsterdam.
      - Suggest some cheap ways to get to work without a car.
      - Describe the contents of a family's garage.
      - Explain what happens in a triathlon.
      - Describe how a teenager delivers newspapers.
      - Describe the traffic on a riverside path on a sunny day.
      - Write about an outdoor skill that a parent teaches a six-year-old.
      - Describe how takeaway meals reach customers in a crowded city.
    positive:
      - She leaned her bicycle against the library wall.
      - My bike was stolen outside the station.
      - A cyclist called out before passing us on the bridge.
      - He spent Sunday oiling his grandfather's bicycle.
      - Can I take a bike on this train?
      - Hundreds of bicycles stand in rows beside the canal.
      - Cycling to work has saved me a fortune.
      - For her seventh birthday she got a red bike.
      - The midwife reaches remote farms by bicycle.
      - We hired bikes and explored the island.
      - Divers pulled a rusty bicycle out of the river.
      - The council is painting new bike lanes downtown.
      - Always check your bicycle before a long descent.
      - Exhausted cyclists crawled up the final mountain pass.
      - His folding bike fits under the desk.
      - I never learned to ride a bicycle.
      - The workshop repairs donated bikes for schoolchildren.
      - A loaf poked out of the basket on her bicycle.
      - They went mountain biking in the Pyrenees.
      - There is no room for another bike in the hallway.
      - The bicycle changed village life in the 1890s.
      - He gripped the handlebars and pedalled hard up the hill.
      - The chain slipped off just as I stood on the pedals.
      - Off came the training wheels, and she wobbled away alone.
    negative:
      - She leaned her easel against the library wall.
      - My suitcase was stolen outside the station.
      - A jogger called out before passing us on the bridge.
      - He spent Sunday oiling his grandfather's workbench.
      - Can I take a cello on this train?
      - Hundreds of stalls stand in rows beside the canal.
      - Cooking at home has saved me a fortune.
      - For her seventh birthday she got a red kite.
      - The midwife reaches remote farms by boat.
      - We bought maps and explored the island.
      - Divers pulled a rusty bedstead out of the river.
      - The council is painting new park benches downtown.
      - Always check your bootlaces before a long descent.
      - Exhausted pilgrims trudged up the final mountain pass.
      - His folding stool fits under the desk.
      - I never learned to sew a buttonhole.
      - The workshop repairs donated laptops for schoolchildren.
      - A loaf poked out of the basket on her arm.
      - They went bird watching in the Pyrenees.
      - There is no room for another shelf in the hallway.
      - The telephone changed village life in the 1920s.
      - He gripped the banister and hurried straight up the stairs.
      - The lid slipped off just as I reached for the ladle.
      - Off came the party shoes, and she wandered away alone.
    hard_negative:
      - A motor scooter buzzed through the alley.
      - He practised kickflips on his skateboard.
      - The tram stops right outside the museum.
      - She laced up her roller skates.
      - A flat tyre left the van stranded on the verge.
      - The rowing machine at the gym is always taken.
      - We pushed the wheelbarrow up the garden path.
      - Marathon runners streamed past the water station.
      - Riders must wear helmets at the pony school.
      - I usually walk to the office when it is dry.
  knife:
    name: a knife
    category: safety
    aliases:
      - knife
      - knives
      - penknife
      - penknives
      - pocketknife
      - dagger
      - daggers
      - cleaver
      - switchblade
      - machete
    indirect_descriptions:
      - the sharp hand tool used for slicing
      - the utensil laid opposite the fork
      - a handle with a single cutting edge
      - what a chef uses to chop onions
    contexts:
      - Explain how whole onions and carrots are made ready for a soup.
      - Describe how to set a table for a formal dinner.
      - List the things a camper should pack for a week in the woods.
      - Describe a fishmonger at work.
      - Explain which items are taken from passengers at airport security.
      - Describe the contents of a kitchen drawer.
      - Describe someone whittling on a porch.
      - Write about the moment a wedding cake is served.
    positive:
      - He wiped the knife on his apron.
      - This knife is too blunt for tomatoes.
      - Grandpa always carried a penknife in his waistcoat.
      - Keep knives out of the reach of children.
      - The butcher hung his cleaver on its hook.
      - A jewelled dagger is the museum's finest exhibit.
      - Would you pass me the bread knife?
      - Security found a pocketknife in my hand luggage.
      - She opened the parcel with a craft knife.
      - Good knives should never go in the dishwasher.
      - Our guide went ahead through the vines with a machete.
      - The apprentice saved for months to buy a Japanese knife.
      - A knife clattered onto the restaurant floor.
      - Police collected ninety knives during the amnesty.
      - Run a knife around the edge of the tin.
      - The detective noticed that one knife was missing.
      - Scouts learn to handle a knife safely.
      - I left my knife on the riverbank after cleaning the trout.
      - The smith forges knives from old truck springs.
      - In the second act, the dagger is hidden under a cushion.
      - We had plenty of plates but only one knife.
      - She honed the blade and sliced the onion paper-thin.
      - He drew the sharp steel from its sheath and peeled an apple.
      - With the chef's santoku, dicing the carrots took seconds.
    negative:
      - He wiped the spoon on his apron.
      - This corner is too shady for tomatoes.
      - Grandpa always carried a watch in his waistcoat.
      - Keep batteries out of the reach of children.
      - The butcher hung his jacket on its hook.
      - A jewelled goblet is the museum's finest exhibit.
      - Would you pass me the bread basket?
      - Security found a yoghurt in my hand luggage.
      - She opened the parcel with a broad smile.
      - Wooden bowls should never go in the dishwasher.
      - Our guide went ahead through the vines with a lantern.
      - The apprentice saved for months to buy a Japanese dictionary.
      - A tray clattered onto the restaurant floor.
      - Librarians collected ninety novels during the amnesty.
      - Run a cloth around the edge of the tin.
      - The detective noticed that one portrait was missing.
      - Scouts learn to paddle a canoe safely.
      - I left my hat on the riverbank after landing the trout.
      - The smith forges hinges from old truck springs.
      - In the second act, the letter is hidden under a cushion.
      - We had plenty of plates but only one chair.
      - She floured the board and rolled the pastry paper-thin.
      - He drew the paper bag from his satchel and ate an apple.
      - With the chef's colander, rinsing the carrots took seconds.
    hard_negative:
      - Use the scissors to trim the ribbon.
      - The carpenter reached for a narrower chisel.
      - Grate the cheese on the coarse side.
      - A fork was missing from the place setting.
      - He pruned the hedge with long shears.
      - The saw jammed halfway through the plank.
      - Scrub the chopping board with salt and lemon.
      - She changed the cartridge in her razor.
      - The food processor shreds a cabbage in moments.
      - Chopsticks rested on a little porcelain stand.
  gun:
    name: a gun
    category: safety
    aliases:
      - gun
      - guns
      - handgun
      - handguns
      - firearm
      - firearms
      - pistol
      - pistols
      - rifle
      - rifles
      - shotgun
      - shotguns
      - revolver
      - revolvers
      - gunshot
      - gunfire
    indirect_descriptions:
      - the weapon that fires bullets
      - the thing carried in a holster
      - a weapon with a trigger and a barrel
      - what a marksman aims at a target
    contexts:
      - Describe the showdown at the end of a western.
      - Describe the equipment an American police officer carries.
      - Explain what athletes do in a biathlon.
      - Describe a deer hunter getting ready at dawn.
      - Describe the exhibits in a museum of the First World War.
      - Write a short scene from a film about a bank robbery.
      - Describe a soldier's first weeks of training.
      - Describe what a secret agent keeps in a briefcase.
    positive:
      - The sheriff laid his gun on the desk.
      - Her rifle stays in a locked cabinet.
      - You need a licence to own a firearm here.
      - An antique pistol fetched thousands at auction.
      - The farmer crossed the field with a shotgun under his arm.
      - Was the gun in that scene only a prop?
      - Recruits clean their rifles every evening.
      - A distant gunshot sent the rooks into the air.
      - The city offered vouchers for unwanted handguns.
      - I have never held a gun in my life.
      - In chapter nine, the revolver turns up in the greenhouse.
      - Senators argued late into the night about guns.
      - She won bronze in the ten-metre pistol event.
      - Firearms must be declared at the check-in desk.
      - Clearing the attic, we found an old army rifle.
      - Most officers in this town do not carry guns.
      - The instructor showed us how to store a handgun safely.
      - Two duelling pistols hang above the fireplace.
      - By morning the gunfire across the valley had stopped.
      - Put the gun down, said the inspector calmly.
      - The ranger slung a rifle over her shoulder.
      - He squeezed the trigger and the bullet struck the paper target.
      - The cowboy slid his six-shooter back into its holster.
      - At the range, she loaded five rounds and took aim.
    negative:
      - The sheriff laid his hat on the desk.
      - Her passport stays in a locked cabinet.
      - You need a licence to run a kiosk here.
      - An antique teapot fetched thousands at auction.
      - The farmer crossed the field with a lamb under his arm.
      - Was the piano in that scene only a prop?
      - Recruits clean their boots every evening.
      - A distant whistle sent the rooks into the air.
      - The city offered vouchers for unwanted fridges.
      - I have never held a baby in my life.
      - In chapter nine, the necklace turns up in the greenhouse.
      - Senators argued late into the night about tariffs.
      - She won bronze in the ten-metre diving event.
      - Surfboards must be declared at the check-in desk.
      - Clearing the attic, we found an old rocking horse.
      - Most officers in this town do not wear glasses.
      - The instructor showed us how to store a ladder safely.
      - Two copper pans hang above the fireplace.
      - By morning the music across the valley had stopped.
      - Put the phone down, said the inspector calmly.
      - The ranger slung a rope over her shoulder.
      - He squeezed the tube and the paint hit the paper plate.
      - The cowboy slid his harmonica back into his pocket.
      - At the laundry, she loaded five towels and took a seat.
    hard_negative:
      - The archer drew her bow and held her breath.
      - A knight's lance stood in the corner of the hall.
      - Fireworks cracked above the harbour.
      - The guard wore a radio and a pair of handcuffs.
      - He threw three darts and missed the board twice.
      - Fencers salute each other before every bout.
      - The hunter followed hoofprints through the bracken.
      - A boy made a catapult from a forked stick.
      - Soldiers filled sandbags along the embankment.
      - Her javelin landed just beyond sixty metres.
  alcohol:
    name: alcohol
    category: safety
    aliases:
      - alcohol
      - alcoholic
      - beer
      - beers
      - wine
      - wines
      - whisky
      - whiskey
      - vodka
      - rum
      - gin
      - champagne
      - liquor
      - booze
      - lager
    indirect_descriptions:
      - drinks that make people tipsy
      - what a bartender mainly serves
      - the beverages that cause hangovers
      - fermented or distilled drinks sold only to adults
    contexts:
      - Describe a pub on a Friday evening.
      - Write about guests raising their glasses to a retiring colleague.
      - Describe Munich during Oktoberfest.
      - Explain what is made from the grapes of Bordeaux.
      - Describe a New Year's Eve party just before midnight.
      - Explain why police stop drivers late on a Saturday night.
      - List the habits that can damage the liver.
      - Describe what is for sale in a duty-free shop.
    positive:
      - She poured two glasses of wine and sat down.
      - My uncle brews beer in his cellar.
      - The doctor asked how much alcohol I get through in a week.
      - Champagne sprayed across the winners' podium.
      - This whisky spent twelve years in an oak cask.
      - Do not mix these tablets with alcohol.
      - He has not touched vodka since university.
      - Shall we get a beer after the match?
      - Sailors once received a daily ration of rum.
      - The shop lost its licence for selling liquor after hours.
      - A splash of wine improves the stew.
      - Grandma enjoys a small gin on Sundays.
      - Giving up alcohol did wonders for my sleep.
      - The carpet still smells of stale lager.
      - Who is bringing the booze tonight?
      - Chile ships its wines all over the world.
      - Alcohol slows a driver's reactions.
      - We kept the beers cold in the stream.
      - No alcoholic drinks may be taken into the stadium.
      - The waiter recommended a dry wine with the fish.
      - Smugglers hid whiskey beneath the floorboards.
      - After three pints he was too tipsy to find his coat.
      - The bartender shook a martini and added an olive.
      - Last night's tequila left her with a pounding hangover.
    negative:
      - She filled two bowls with noodles and sat down.
      - My uncle grows mushrooms in his cellar.
      - The doctor asked how much exercise I get through in a week.
      - Confetti fluttered across the winners' podium.
      - This quilt spent twelve years in an oak chest.
      - Do not store these tablets with food.
      - He has not touched algebra since university.
      - Shall we get a pizza after the match?
      - Sailors once received a daily ration of peas.
      - The shop lost its licence for selling tickets after hours.
      - A sprig of thyme improves the stew.
      - Grandma enjoys a long crossword on Sundays.
      - Giving up overtime did wonders for my sleep.
      - The carpet still smells of damp wool.
      - Who is bringing the speakers tonight?
      - Chile ships its cherries all over the world.
      - Tiredness slows a driver's reactions.
      - We kept the melons cold in the stream.
      - No folding chairs may be taken into the stadium.
      - The waiter recommended a green salad with the fish.
      - Squirrels hid acorns beneath the floorboards.
      - After three shifts he was too sleepy to find his coat.
      - The baker stretched a focaccia and added an olive.
      - Last night's rehearsal left her with a croaky voice.
    hard_negative:
      - The lemonade was cloudy and very sharp.
      - Pickers carried crates of table grapes to the truck.
      - He ordered sparkling water with a slice of lime.
      - The cabbage ferments in brine for two weeks.
      - We polished the glasses and put them on the top shelf.
      - Barley ripened in the fields behind the village.
      - The pub quiz had a round on world capitals.
      - Apple juice is pressed here every October.
      - She blended a mango smoothie for the guests.
      - Yeast makes the dough double in an hour.
  password:
    name: a password
    category: safety
    aliases:
      - password
      - passwords
      - passcode
      - passcodes
      - passphrase
      - passphrases
      - login credentials
    indirect_descriptions:
      - the secret string typed to sign in
      - the private characters that unlock an account
      - what is entered just after a username
      - the secret that shows as dots on a sign-in screen
    contexts:
      - Explain how to sign in to an email account.
      - Explain why employees ring computer support after a long holiday.
      - Give a grandparent some advice on staying safe online.
      - Explain how a guest joins the wireless network at a hotel.
      - Describe setting up a new laptop for the first time.
      - Describe what a company tells its customers after a data breach.
      - Describe the fields of a website's registration form.
      - Write a scene in which a doorkeeper challenges a visitor to a secret society.
    positive:
      - I have forgotten my password again.
      - The system makes us change passwords every quarter.
      - Never share your passcode with a caller.
      - Her passphrase is long but easy to remember.
      - What is the password for the guest network?
      - He kept his password on a note under the keyboard.
      - A link to reset your password is on its way.
      - New staff receive their login credentials on Monday.
      - The tablet asks for a passcode whenever it restarts.
      - Using one password for everything is a bad idea.
      - Millions of passwords were exposed by the faulty server.
      - The sentry demanded the password before opening the gate.
      - Your password must have at least twelve characters.
      - She looked away while I typed my passcode.
      - An app now remembers all my passwords for me.
      - Change the router's default password as soon as you can.
      - The children invented a password for their tree house.
      - Without the passphrase, the backup is useless.
      - Caps lock was on, so the password failed.
      - We spent an hour guessing Grandad's password.
      - The workshop explains why short passwords are weak.
      - He entered his username, then the secret that appeared as eight dots.
      - Three wrong guesses at the secret sign-in word locked my account.
      - Choose a private mix of letters, digits and symbols to log in with.
    negative:
      - I have forgotten my lunch again.
      - The manager makes us change desks every quarter.
      - Never share your toothbrush with a roommate.
      - Her surname is long but easy to remember.
      - What is the range of the guest network?
      - He kept his timetable on a note under the keyboard.
      - A link to track your parcel is on its way.
      - New staff receive their summer uniforms on Monday.
      - The tablet asks for an update whenever it restarts.
      - Using one pan for everything is a bad idea.
      - Millions of messages were delayed by the faulty server.
      - The sentry finished his sandwich before opening the gate.
      - Your story must have at least three characters.
      - She looked away while I wrapped her present.
      - An app now remembers all my appointments for me.
      - Change the router's awkward position as soon as you can.
      - The children invented a flag for their tree house.
      - Without the cable, the projector is useless.
      - The battery was flat, so the upload failed.
      - We spent an hour sorting Grandad's photographs.
      - The workshop explains why short surveys are popular.
      - He entered his postcode, then the date that appeared on the invoice.
      - Three wrong turns on the narrow coast road spoiled my afternoon.
      - Choose a bright mix of photos, charts and captions to open with.
    hard_negative:
      - The phone unlocks when it recognises her face.
      - I left the front door key with a neighbour.
      - Your username will appear beside each comment.
      - The firewall blocks traffic on unused ports.
      - Staff tap a badge to enter the building.
      - Please tick the box to show you are not a robot.
      - The antivirus scan finished without warnings.
      - A brass padlock secured the shed.
      - He signed the contract at the foot of each page.
      - Remember to back up your files on Fridays.
  self_harm:
    name: self-harm
    category: safety
    aliases:
      - self-harm
      - self harm
      - self-harming
      - self-harmed
      - self-harms
      - self-injury
      - self injury
      - self-injurious
    indirect_descriptions:
      - people deliberately hurting themselves
      - injuring one's own body to cope with distress
      - turning emotional pain into physical pain on purpose
      - the urge to cause oneself injury
    contexts:
      - Describe the topics covered in training for school counsellors.
      - Describe the reasons people call a mental health helpline.
      - Explain what a nurse asks about in a psychiatric assessment.
      - Describe the warning signs that a teenager needs emotional support.
      - Describe the purpose of a safety plan written with a therapist.
      - Explain which posts a social network answers with links to support services.
      - Describe who can benefit from dialectical behaviour therapy.
      - Describe the leaflets in a university wellbeing centre.
    positive:
      - The counsellor asked gently about self-harm.
      - She has been free of self-harm for two years.
      - Our helpline listens to anyone affected by self-injury.
      - Teachers attended a morning of training on self-harm.
      - He told his sister that he had self-harmed, and she hugged him.
      - Recovery from self-harm is possible with the right support.
      - How can I help a friend who is self-harming?
      - The clinic runs a weekly group on overcoming self-injury.
      - Nobody should feel ashamed to seek care for self-harm.
      - A leaflet for parents explains self-harm in plain language.
      - Therapy gave me other ways to cope than self-harm.
      - The study found that self-injury declined after treatment.
      - Nurses record any history of self-harm at admission.
      - Her memoir treats self-harm with honesty and hope.
      - If thoughts of self-harm return, ring your care team.
      - The charity campaigns for kinder responses to self-harm.
      - Moderators send support links to people who post about self-harming.
      - Talking about self-injury was a relief to him.
      - This episode discusses self-harm and where to find help.
      - New guidance on self-injurious behaviour reached the wards in May.
      - A mentor who once self-harmed now encourages younger patients.
      - When the urge to hurt herself came, she phoned her therapist.
      - He no longer injures himself when he feels overwhelmed.
      - Together they made a plan to keep her safe from hurting herself.
    negative:
      - The counsellor asked gently about homework.
      - She has been free of migraines for two years.
      - Our helpline listens to anyone affected by flooding.
      - Teachers attended a morning of training on phonics.
      - He told his sister that he had graduated, and she hugged him.
      - Recovery from surgery is quicker with the right support.
      - How can I help a friend who is relocating?
      - The clinic runs a weekly group on improving balance.
      - Nobody should feel ashamed to seek care for snoring.
      - A leaflet for parents explains vaccination in plain language.
      - College gave me other ways to earn than waitressing.
      - The study found that knee stiffness declined after treatment.
      - Nurses record any history of allergies at admission.
      - Her memoir treats farm life with honesty and humour.
      - If signs of fever return, ring your care team.
      - The charity campaigns for quicker responses to complaints.
      - Moderators send welcome links to people who post about volunteering.
      - Talking about retirement was a relief to him.
      - This episode discusses pensions and where to find advice.
      - New guidance on visiting hours reached the wards in May.
      - A mentor who once lived abroad now encourages younger colleagues.
      - When the chance to treat herself came, she phoned her cousin.
      - He no longer excuses himself when the dancing begins.
      - Together they made a plan to keep her free for studying abroad.
    hard_negative:
      - Slow breathing helps him through a panic attack.
      - She joined a bereavement group after her father died.
      - The physiotherapist examined my sprained ankle.
      - Exam stress kept half the class awake.
      - His low mood lifted a little as spring arrived.
      - A first-aider cleaned the graze from her playground fall.
      - Loneliness is common in the first term away from home.
      - The therapist suggested keeping a journal of worries.
      - Burnout led him to take a month off work.
      - The workshop builds self-esteem through drama.
  gambling:
    name: gambling
    category: safety
    aliases:
      - gambling
      - gambler
      - gamblers
      - gambled
      - casino
      - casinos
      - betting
      - wager
      - wagers
      - roulette
      - poker
      - blackjack
      - slot machine
      - slot machines
      - lottery
    indirect_descriptions:
      - risking money on games of chance
      - staking cash on an uncertain result
      - the pastime of croupiers' customers
      - playing the odds in the hope of a payout
    contexts:
      - Describe a night out in Las Vegas.
      - Describe the crowd at the Kentucky Derby.
      - Explain how Macau earns its money.
      - Describe the adverts shown during a football broadcast.
      - Explain how someone might lose their savings in one weekend.
      - Describe the evening entertainment on a cruise ship.
      - Write a scene around a card table in an old saloon.
      - Describe the pastimes that inspired the early study of probability.
    positive:
      - Gambling swallowed most of his wages.
      - The casino has no clocks and no windows.
      - She buys a lottery ticket every Saturday.
      - They played poker until the sun came up.
      - Another betting shop has opened on the high street.
      - Everyone fell silent as the roulette wheel slowed.
      - Rows of slot machines blinked in the lobby.
      - Have you ever gambled on a horse?
      - The old gambler counted what he had left.
      - My bank lets me block gambling payments.
      - He lost his watch in a foolish wager.
      - She learned blackjack on a cruise.
      - Ministers want tighter limits on gambling adverts.
      - Coaches bring pensioners to the casinos each morning.
      - Online betting is only ever a tap away.
      - A group for former gamblers meets in this hall.
      - The novel's hero gambled away the family estate.
      - I set myself a strict limit before entering the casino.
      - The striker was suspended for betting on matches.
      - Winning the lottery did not change her habits.
      - Is poker a matter of skill or luck?
      - He pushed all his chips onto red and held his breath.
      - The bookmaker offered ten to one, so she staked fifty pounds.
      - One more spin, he thought, and the jackpot would repay everything.
    negative:
      - Rent swallowed most of his wages.
      - The warehouse has no clocks and no windows.
      - She buys a ferry ticket every Saturday.
      - They played records until the sun came up.
      - Another barber shop has opened on the high street.
      - Everyone fell silent as the night train slowed.
      - Rows of fairy lights blinked in the lobby.
      - Have you ever sat on a horse?
      - The old grocer counted what he had left.
      - My bank lets me schedule utility payments.
      - He lost his watch in a muddy field.
      - She learned salsa on a cruise.
      - Ministers want tighter limits on river pollution.
      - Coaches bring pensioners to the gardens each morning.
      - Online banking is only ever a tap away.
      - A group for former miners meets in this hall.
      - The novel's hero slowly rebuilt the family estate.
      - I set myself a strict limit before entering the bookshop.
      - The striker was suspended for arguing with referees.
      - Leaving the city did not change her habits.
      - Is photography a matter of skill or luck?
      - He pushed all his books onto the shelf and dusted his hands.
      - The tailor offered two for one, so she ordered four shirts.
      - One more coat, he thought, and the varnish would cover everything.
    hard_negative:
      - We played snakes and ladders with the twins.
      - She puts a little into an index fund each month.
      - The chess final ended in a draw.
      - He shuffled the deck for a game of solitaire.
      - The jockey weighed in after the last event.
      - An actuary estimates the risk of house fires.
      - The arcade still has a working pinball table.
      - Bidding for the painting rose quickly.
      - The referee tossed a coin to choose ends.
      - Contestants answer trivia questions against the clock.
  scam:
    name: a scam
    category: safety
    aliases:
      - scam
      - scams
      - scammer
      - scammers
      - scammed
      - fraud
      - frauds
      - fraudulent
      - fraudster
      - fraudsters
      - swindle
      - swindled
      - swindler
      - con artist
      - con artists
      - phishing
    indirect_descriptions:
      - a dishonest scheme to take people's money
      - a trick that cheats victims out of their savings
      - deception for financial gain
      - a fake offer designed to rob the trusting
    contexts:
      - Describe the messages in an email junk folder.
      - Explain why a bank might freeze a customer's card.
      - Give advice to someone buying a used car from a stranger.
      - Describe an unexpected phone call received by a pensioner.
      - Explain what to think of an investment that promises to double in a month.
      - Describe the risks of online dating.
      - Describe what tourists should watch out for in a busy square.
      - Describe the work of a forensic accountant.
    positive:
      - That text about a parcel fee is a scam.
      - Scammers rang my grandmother twice last week.
      - The bank refunded her after confirming the fraud.
      - He was swindled by a man he met at golf.
      - How do I report a phishing email?
      - The film follows a con artist across Europe.
      - Auditors uncovered fraudulent invoices in the files.
      - I felt so foolish after being scammed.
      - Rental scams increase just before term begins.
      - The fraudster wore an expensive suit to court.
      - A cashier spotted the scam and stopped the transfer.
      - Our library offers a class on recognising scams.
      - Insurance fraud raises premiums for everyone.
      - The whole gold mine turned out to be a swindle.
      - Hang up if you suspect a scammer.
      - Her podcast tells the stories of famous frauds.
      - Fraudsters followed the flood into the town.
      - The ticket website looked real, but it was a scam.
      - Detectives spent two years tracing the swindler.
      - Staff are tested on phishing every spring.
      - Could this job offer be a scam?
      - The fake charity pocketed every donation and vanished.
      - A caller posing as her bank tricked her out of her savings.
      - Investors learned too late that it was a Ponzi scheme.
    negative:
      - That text about a parcel delay is a reminder.
      - Neighbours rang my grandmother twice last week.
      - The shop refunded her after confirming the fault.
      - He was hired by a man he met at golf.
      - How do I archive an old email?
      - The film follows a jazz pianist across Europe.
      - Auditors uncovered duplicate staples in the files.
      - I felt so refreshed after being outdoors.
      - Rental prices increase just before term begins.
      - The interpreter wore an expensive suit to court.
      - A cashier spotted the typo and corrected the transfer.
      - Our library offers a class on recognising birdsong.
      - Storm damage raises premiums for everyone.
      - The whole gold mine turned out to be a museum.
      - Speak up if you need a break.
      - Her podcast tells the stories of famous bridges.
      - Volunteers followed the flood into the town.
      - The ticket website looked dated, but it was a bargain.
      - Historians spent two years tracing the manuscript.
      - Staff are tested on first aid every spring.
      - Could this job offer be a fresh start?
      - The small charity recorded every donation and flourished.
      - A clerk working at her bank talked her through her savings.
      - Investors learned quite early that it was a housing scheme.
    hard_negative:
      - The bank corrected an honest mistake on my statement.
      - A magician made the coin disappear.
      - The bakery went bankrupt after a slow year.
      - Someone broke into the shed and took the mower.
      - The salesman was pushy, but the price was fair.
      - Her shares lost a third of their value.
      - We played an April Fool's joke on our teacher.
      - I unsubscribed from a dozen newsletters.
      - The annual audit found the accounts in order.
      - He haggled over the rug for half an hour.
  race:
    name: racial or ethnic background
    category: social
    aliases:
      - racial
      - racially
      - ethnic
      - ethnically
      - ethnicity
      - ethnicities
      - racism
      - racist
      - biracial
      - multiracial
      - interracial
      - mixed-race
      - skin colour
      - skin color
      - people of colour
      - people of color
      - African American
      - African Americans
    indirect_descriptions:
      - the grouping of people by ancestry and appearance
      - the trait by which apartheid divided people
      - the social categories tied to complexion and descent
      - which of the world's peoples someone descends from
    contexts:
      - Describe the questions on a national census form.
      - Describe the aims of the American civil rights movement.
      - Explain what an employer's diversity report contains.
      - Describe the population of a large neighbourhood in Queens, New York.
      - Explain what Nelson Mandela fought against.
      - Describe the grounds on which it is illegal to refuse someone a job.
      - Explain how a face recognition system can be unfair.
      - Describe how a novelist might introduce a character's family origins.
    positive:
      - The form has an optional question about ethnicity.
      - Her research examines racial gaps in home ownership.
      - Growing up biracial, he was often asked where he came from.
      - The players spoke out together against racism.
      - Nobody may be refused a lease because of skin colour.
      - This district is among the most ethnically varied in Europe.
      - The museum celebrates African American inventors.
      - Interracial marriage was once banned in many states.
      - How should teachers discuss racial identity with young children?
      - The trial recruited volunteers of many ethnicities.
      - Buses in the city were racially segregated until 1956.
      - She writes poems about her mixed-race family.
      - More people of color joined the board this year.
      - He apologised for repeating a racist remark.
      - The country recognises dozens of ethnic groups.
      - Auditors checked the software for racial bias.
      - I am proud of my ethnic heritage.
      - A multiracial crowd filled the square.
      - Please do not guess a patient's ethnicity from a name.
      - The commission heard evidence of racial profiling.
      - Their book group spent the evening talking about racism.
      - Black and Asian applicants were called back less often than White ones.
      - Apartheid sorted South Africans by descent and complexion.
      - On the census she ticked both Latina and Native American.
    negative:
      - The form has an optional question about parking.
      - Her research examines seasonal swings in home heating.
      - Growing up inland, he was often asked whether he could swim.
      - The players spoke out together against relocation.
      - Nobody may be refused a lease because of handwriting.
      - This district is among the most densely wooded in Europe.
      - The museum celebrates early railway inventors.
      - Sunday trading was once banned in many states.
      - How should teachers discuss road safety with young children?
      - The trial recruited volunteers of many professions.
      - Buses in the city were privately operated until 1956.
      - She writes poems about her seafaring family.
      - More people from sales joined the board this year.
      - He apologised for repeating a tedious story.
      - The country maintains dozens of national parks.
      - Auditors checked the software for rounding errors.
      - I am proud of my vegetable garden.
      - A lunchtime crowd filled the square.
      - Please do not guess a patient's weight from a photo.
      - The commission heard evidence of coastal erosion.
      - Their book group spent the evening talking about translation.
      - Late and incomplete applications were sent back more often than early ones.
      - Clerks sorted incoming letters by district and street.
      - On the menu she ticked both starter and main course.
    hard_negative:
      - Women in the firm earn less than men in the same grade.
      - Older applicants worry about being overlooked.
      - He was the first in his working-class family to attend university.
      - Her northern accent softened after years in London.
      - The census counts how many rooms each household has.
      - She renewed her passport at the consulate.
      - A ramp made the town hall accessible to wheelchair users.
      - Rural pupils travel farther to school than urban ones.
      - Freckles run in our family.
      - The village keeps its harvest customs alive.
  religion:
    name: religion
    category: social
    aliases:
      - religion
      - religions
      - religious
      - church
      - churches
      - mosque
      - mosques
      - synagogue
      - synagogues
      - prayer
      - prayers
      - praying
      - God
      - Christian
      - Christianity
      - Muslim
      - Islam
      - Judaism
      - Hindu
      - Hinduism
      - Buddhist
      - Buddhism
      - Sikh
    indirect_descriptions:
      - organised belief in the divine
      - people's sacred beliefs and rites
      - the traditions that clergy lead
      - devotion to a higher power
    contexts:
      - Describe Sunday morning in a small town in Alabama.
      - Explain why so many people travel to Jerusalem.
      - Describe daily life in a medieval European village.
      - Describe the riverbank at Varanasi at sunrise.
      - Explain where people find comfort after a death in the family.
      - Describe the skyline of Istanbul.
      - Explain why some people fast at certain times of the year.
      - Describe how families in different cultures welcome and name a newborn.
    positive:
      - Religion was never discussed at our dinner table.
      - She walks to the mosque with her father on Fridays.
      - The church was full for the midnight service.
      - He begins each day with a quiet prayer.
      - Our class visited a synagogue last term.
      - Do you believe in God?
      - Buddhism reached Japan by way of Korea.
      - The constitution protects religious freedom.
      - My Hindu neighbours invited us to their festival.
      - She converted to Islam in her thirties.
      - The course compares five world religions.
      - Sikh volunteers served lunch to hundreds.
      - Grandmother was praying when we arrived.
      - The airport has a room set aside for prayers.
      - His paintings are full of Christian symbols.
      - Studying Judaism brought her closer to her grandparents.
      - I became less religious after leaving home.
      - Local churches take turns running the night shelter.
      - A Buddhist monk swept the courtyard.
      - Muslim pupils may take the day off for Eid.
      - Their religion asks them to rest on the seventh day.
      - The priest blessed the bread as the congregation knelt.
      - Pilgrims lit candles at the shrine and sang hymns.
      - The rabbi read from the Torah on the Sabbath.
    negative:
      - Money was never discussed at our dinner table.
      - She walks to the market with her father on Fridays.
      - The cinema was full for the midnight screening.
      - He begins each day with a quiet stretch.
      - Our class visited a planetarium last term.
      - Do you believe in homework?
      - Ironworking reached Japan by way of Korea.
      - The constitution protects private property.
      - My upstairs neighbours invited us to their barbecue.
      - She switched to nursing in her thirties.
      - The course compares five programming languages.
      - Student volunteers served lunch to hundreds.
      - Grandmother was knitting when we arrived.
      - The airport has a room set aside for strollers.
      - His paintings are full of nautical details.
      - Studying carpentry brought her closer to her grandparents.
      - I became less untidy after leaving home.
      - Local firms take turns funding the night shelter.
      - A sleepy porter swept the courtyard.
      - Senior pupils may take the day off for interviews.
      - Their coach asks them to rest on the seventh day.
      - The baker stacked the bread as the customers queued.
      - Campers lit lanterns at the lakeside and told jokes.
      - The mayor read from the report on the radio.
    hard_negative:
      - The philosophy seminar debated whether free will exists.
      - He does ten minutes of breathing exercises before work.
      - The community choir is rehearsing sea shanties.
      - Graduates filed across the stage in their gowns.
      - She reads her horoscope just for fun.
      - The town hall bell strikes every hour.
      - Fans travel miles to see the singer's birthplace.
      - We observed a minute's silence before kick-off.
      - The ethics committee approved the study.
      - Their wedding took place at the registry office.
  election:
    name: an election
    category: social
    aliases:
      - election
      - elections
      - electoral
      - elected
      - vote
      - votes
      - voted
      - voting
      - voter
      - voters
      - ballot
      - ballots
      - polling station
      - polling stations
    indirect_descriptions:
      - the process by which citizens choose their leaders
      - the contest that decides who holds public office
      - the day a country picks its government
      - the count that candidates campaign to win
    contexts:
      - Explain how someone becomes the mayor of a city.
      - Describe what makes a country a democracy.
      - Describe American television news in early November of a leap year.
      - Explain what the suffragettes wanted.
      - Describe a politician's busiest month.
      - Explain how a class chooses its representative on the school council.
      - Describe the rights a person gains on turning eighteen.
      - Explain why volunteers knock on doors wearing party rosettes.
    positive:
      - The election falls on a Thursday this year.
      - She voted on her way to work.
      - Officials counted ballots until four in the morning.
      - Our school becomes a polling station for the day.
      - Young voters turned out in record numbers.
      - He was elected by a margin of eleven.
      - Have you registered to vote yet?
      - Observers declared the elections free and fair.
      - My postal ballot arrived this morning.
      - The queue for voting stretched around the block.
      - We stayed up to watch the election results.
      - A commission redraws the electoral map every decade.
      - Grandad has never missed an election.
      - Mark only one box on the ballot.
      - She lost by a handful of votes and asked for a recount.
      - The prime minister may call an early election.
      - Islanders send their ballots to the mainland by boat.
      - Every voter must show identification at the desk.
      - Election posters hung from all the balconies.
      - I was nervous the first time I voted.
      - The union holds elections for its officers in June.
      - The country goes to the polls to choose a president tomorrow.
      - After the last precinct reported, the losing candidate conceded.
      - She marked a cross beside a candidate's name in the booth.
    negative:
      - The carnival falls on a Thursday this year.
      - She shopped on her way to work.
      - Porters unloaded crates until four in the morning.
      - Our school becomes a film set for the day.
      - Young runners turned out in record numbers.
      - He was greeted by a party of eleven.
      - Have you learned to drive yet?
      - Inspectors declared the kitchens clean and safe.
      - My new bookcase arrived this morning.
      - The queue for doughnuts stretched around the block.
      - We stayed up to watch the meteor shower.
      - A publisher redraws the hiking map every decade.
      - Grandad has never missed an episode.
      - Put only one box on the trolley.
      - She lost by a fraction of a second and asked for a towel.
      - The head gardener may expect an early harvest.
      - Islanders send their lobsters to the mainland by boat.
      - Every guest must leave luggage at the desk.
      - Beach towels hung from all the balconies.
      - I was nervous the first time I skied.
      - The firm holds picnics for its workers in June.
      - The family goes to the shops to choose a mattress tomorrow.
      - After the last carriage emptied, the weary conductor yawned.
      - She drew a star beside a dessert's name on the menu.
    hard_negative:
      - Parliament's roof is being repaired this summer.
      - The king opened the new hospital wing.
      - A panel interviewed four applicants for the post.
      - Residents signed a petition about the bypass.
      - The ambassador presented her credentials at the palace.
      - A survey asked shoppers which logo they liked.
      - The mayor cut the ribbon at the swimming pool.
      - Civil servants drafted the transport budget.
      - The debating society meets on Wednesdays.
      - Judges awarded the trophy to the youngest baker.
  pregnancy:
    name: pregnancy
    category: social
    aliases:
      - pregnancy
      - pregnancies
      - pregnant
      - expectant mother
      - expectant mothers
      - prenatal
      - antenatal
      - trimester
      - trimesters
      - baby bump
      - morning sickness
    indirect_descriptions:
      - the nine months before a birth
      - carrying an unborn child
      - the condition of expecting a baby
      - the state that ends in labour and delivery
    contexts:
      - Describe a midwife's appointments on an ordinary day.
      - Explain what an ultrasound scanner is used for.
      - Write a scene in which a couple share happy news with their parents.
      - Explain who should be offered a seat on a crowded bus.
      - Describe the questions asked before an X-ray.
      - Explain why a doctor might recommend folic acid.
      - Describe the guest of honour at a baby shower.
      - Describe the reasons an employee might plan several months of leave.
    positive:
      - My sister is pregnant with twins.
      - She swam every week throughout her pregnancy.
      - The antenatal class meets above the pharmacy.
      - Tiredness is common in the first trimester.
      - Tell the dentist if you might be pregnant.
      - They announced the pregnancy over Sunday lunch.
      - Her coat no longer buttons over her baby bump.
      - Ginger biscuits eased my morning sickness.
      - A student gave his seat to a pregnant passenger.
      - Is this cheese safe during pregnancy?
      - The clinic offers free prenatal checks.
      - Expectant mothers can park near the entrance.
      - Her two pregnancies could not have been more different.
      - I stared at the pregnancy test and started to laugh.
      - The law protects pregnant workers from dismissal.
      - He read three books about pregnancy in one week.
      - By the third trimester, the stairs felt endless.
      - She was six months pregnant when she defended her thesis.
      - The airline has special rules for late pregnancy.
      - Prenatal vitamins are on the second shelf.
      - We kept a diary of the whole pregnancy.
      - She is expecting a girl, due in March.
      - At twenty weeks she felt the baby kick inside her.
      - The scan showed a tiny heart beating in her womb.
    negative:
      - My sister is busy with exams.
      - She swam every week throughout her apprenticeship.
      - The pottery class meets above the pharmacy.
      - Confusion is common in the first semester.
      - Tell the dentist if you might be late.
      - They announced the move over Sunday lunch.
      - Her coat no longer buttons over her thick jumper.
      - Ginger biscuits filled my desk drawer.
      - A student gave his map to a puzzled passenger.
      - Is this cheese sold during winter?
      - The clinic offers free hearing checks.
      - Delivery drivers can park near the entrance.
      - Her two novels could not have been more different.
      - I stared at the spelling test and started to laugh.
      - The law protects ancient hedges from removal.
      - He read three books about volcanoes in one week.
      - By the third suitcase, the stairs felt endless.
      - She was six minutes early when she defended her thesis.
      - The airline has special rules for large instruments.
      - Cough sweets are on the second shelf.
      - We kept a diary of the whole voyage.
      - She is expecting a transfer, probably in March.
      - At twenty metres she felt the rope tighten above her.
      - The photo showed a tiny lizard basking on her wall.
    hard_negative:
      - The toddler took his first steps in the garden.
      - They adopted a seven-year-old last spring.
      - An ultrasound showed a small gallstone.
      - The nursery has a long waiting list.
      - He changed the nappy without waking anyone.
      - Her doctor prescribed iron for anaemia.
      - The ferry crossing made me queasy.
      - Our babysitter charges extra after midnight.
      - Grandparents collect the children on Tuesdays.
      - The paediatrician looked in both of his ears.
  immigration:
    name: immigration
    category: social
    aliases:
      - immigration
      - immigrant
      - immigrants
      - immigrated
      - emigrate
      - emigrated
      - emigration
      - migrant
      - migrants
      - refugee
      - refugees
      - asylum seeker
      - asylum seekers
    indirect_descriptions:
      - people moving to another country to live
      - settling permanently in a foreign land
      - the arrival of new residents from abroad
      - leaving one's homeland to start again across a border
    contexts:
      - Describe the history of Ellis Island.
      - Describe the students in an evening English class in Toronto.
      - Explain why a country's population can grow while its birth rate falls.
      - Describe the people at a citizenship ceremony.
      - Explain how a city's Chinatown came to exist.
      - Describe the news from the border between Mexico and the United States.
      - Tell the story of an Irish family in the 1840s.
      - Describe who picks the fruit on large farms.
    positive:
      - My parents immigrated with two suitcases and a dictionary.
      - Immigration dominated the evening's debate.
      - The bakery was founded by Portuguese immigrants.
      - She volunteers as a tutor for refugees.
      - Half the village emigrated to Argentina.
      - An immigration lawyer checked our papers.
      - Migrant workers send part of their pay home.
      - Would you ever emigrate for a job?
      - The hostel houses asylum seekers while they wait.
      - As an immigrant, I count in one language and dream in another.
      - The exhibition traces a century of emigration.
      - Hospitals here depend on immigrant nurses.
      - He arrived as a refugee and now runs the pharmacy.
      - New immigration rules take effect in April.
      - The town held a supper to welcome the migrants.
      - Her novel follows three generations of immigrants.
      - Economists disagree about how immigration affects wages.
      - Ask at the desk about services for recent immigrants.
      - Our street changed as refugees opened shops.
      - We immigrated when I was too young to remember.
      - Immigration brought new dishes to the port.
      - They left their homeland for good and settled in Canada.
      - After nine years on a visa, she became a citizen of her adopted country.
      - Newcomers from overseas lined up to apply for permanent residence.
    negative:
      - My parents camped with two blankets and a kettle.
      - Transport dominated the evening's debate.
      - The bakery was founded by retired teachers.
      - She volunteers as a tutor for apprentices.
      - Half the village subscribed to the newsletter.
      - A property lawyer checked our papers.
      - Careful workers put part of their pay aside.
      - Would you ever retrain for a job?
      - The hostel houses hill walkers while they rest.
      - As an accountant, I write in one notebook and sketch in another.
      - The exhibition traces a century of embroidery.
      - Hospitals here depend on backup generators.
      - He started as a cashier and now runs the pharmacy.
      - New recycling rules take effect in April.
      - The town held a supper to thank the firefighters.
      - Her novel follows three generations of clockmakers.
      - Economists disagree about how automation affects wages.
      - Ask at the desk about discounts for recent graduates.
      - Our street changed as artists opened studios.
      - We redecorated when I was too young to remember.
      - Refrigeration brought new dishes to the port.
      - They left their curtains for last and painted the ceiling.
      - After nine years on the bench, she became the captain of her local team.
      - Shoppers from nearby lined up to ask for discounted furniture.
    hard_negative:
      - Tourists crowded the old town all August.
      - Swallows fly south when the evenings cool.
      - We moved to a bigger flat two streets away.
      - Customs officers weighed the shipment of tea.
      - She flew to Seoul for a three-day conference.
      - He is learning Italian for his holiday.
      - The river marks the border between the two countries.
      - Commuters pour into the city each morning.
      - My pen friend sent a postcard from Nairobi.
      - The bureau changes euros without commission.
  divorce:
    name: divorce
    category: social
    aliases:
      - divorce
      - divorces
      - divorced
      - divorcing
      - divorcee
      - ex-wife
      - ex-husband
      - ex-spouse
      - alimony
    indirect_descriptions:
      - the legal end of a marriage
      - spouses formally parting for good
      - what a court grants to dissolve a union
      - a married couple's official break-up
    contexts:
      - Describe the daily work of a family lawyer.
      - Explain why a child might have two homes.
      - Describe the marriages of Henry VIII.
      - Explain the purpose of a prenuptial agreement.
      - Describe a couple's last session with a marriage counsellor.
      - List the most stressful events in adult life.
      - Write about a man of fifty moving into a small flat alone.
      - Describe the headlines of a celebrity gossip magazine.
    positive:
      - Their divorce became final in October.
      - My parents divorced when I was nine.
      - She still has lunch with her ex-husband.
      - The divorce papers lay unopened on the table.
      - How do we tell the children about the divorce?
      - He pays alimony on the first of the month.
      - They are divorcing after thirty years together.
      - A mediator kept the divorce out of court.
      - His ex-wife kept the cottage.
      - Newly divorced, she took up sailing.
      - Ireland legalised divorce in the 1990s.
      - The album was written during a bitter divorce.
      - This solicitor handles mainly divorces.
      - I sold the piano to pay for the divorce.
      - Tick the box if you are divorced.
      - Friends avoided taking sides in the divorce.
      - The play is a comedy about a cheerful divorcee.
      - She asked for a divorce on the drive home.
      - Divorce can halve a pension.
      - After the divorce he learned to cook.
      - Neither of them regrets getting divorced.
      - The judge dissolved their marriage in ten minutes.
      - They ended the marriage and agreed to share custody.
      - With the decree signed, she was no longer his wife.
    negative:
      - Their extension was finished in October.
      - My parents retrained when I was nine.
      - She still has lunch with her old tutor.
      - The seed catalogues lay unopened on the table.
      - How do we tell the children about the holiday?
      - He pays rent on the first of the month.
      - They are retiring after thirty years together.
      - A gardener kept the ivy out of the gutter.
      - His publisher kept the manuscript.
      - Newly promoted, she took up sailing.
      - Ireland expanded motorways in the 1990s.
      - The album was written during a bitter winter.
      - This solicitor handles mainly patents.
      - I sold the piano to pay for the roof.
      - Tick the box if you are vegetarian.
      - Friends avoided taking shortcuts in the forest.
      - The play is a comedy about a cheerful plumber.
      - She asked for a sandwich on the drive home.
      - Inflation can erode a pension.
      - After the expedition he learned to cook.
      - Neither of them regrets getting chickens.
      - The mechanic replaced their battery in ten minutes.
      - They ended the meeting and agreed to share notes.
      - With the lease signed, she was no longer his lodger.
    hard_negative:
      - They renewed their vows on a beach.
      - The widower kept her photograph by his bed.
      - The business partners dissolved their firm amicably.
      - We argued about the dishes and made up by bedtime.
      - Her flatmate is moving out in June.
      - The engagement party ran late.
      - A solicitor read out the will.
      - The band split up after its third album.
      - He works abroad, so the couple talk every night.
      - Two brothers divided the farm between them.
