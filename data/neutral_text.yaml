version: 1
source: Model-written everyday passages that use black and white only as the colours of things.
passages:
  - text: Mara filled the black kettle and set it on the stove. While it heated, she took a white teapot down from the shelf.
    continuation: When the water boiled, she warmed the pot and added the leaves.
    black: the kettle
    white: the teapot
  - text: A white van had parked across our drive. Behind it waited a black hatchback with its indicator blinking.
    continuation: After a minute, the driver of the hatchback sounded the horn.
    black: the hatchback
    white: the van
  - text: The sofa we ordered is black. It arrived on Tuesday, along with a white armchair that we had not asked for.
    continuation: The shop has promised to collect the armchair next week.
    black: the sofa
    white: the armchair
  - text: I packed a white towel for the pool. My swimming cap, which is black, was still damp from yesterday.
    continuation: I pushed them both into my bag and ran for the bus.
    black: the swimming cap
    white: the towel
  - text: Our neighbours have a black rabbit. It shares the garden with a white hen, and the two get on surprisingly well.
    continuation: On warm afternoons they doze together under the hedge.
    black: the rabbit
    white: the hen
  - text: We painted the gate white last spring. This year we did the front door in black.
    continuation: The paint took two days to dry in the damp weather.
    black: the door
    white: the gate
  - text: Someone left a black umbrella in the waiting room. A white scarf was lying on the next seat.
    continuation: The receptionist put both in the lost property box.
    black: the umbrella
    white: the scarf
  - text: The receipts go in the white folder. Anything that needs a signature belongs in the black tray.
    continuation: Please empty the tray before you leave on Friday.
    black: the tray
    white: the folder
  - text: Ines plays a black violin that she found at a flea market. She carries it in a white case covered in stickers.
    continuation: People on the tram often ask her what is inside.
    black: the violin
    white: the case
  - text: A white kite rose over the dunes. Farther along the beach, a child was tugging at a black balloon.
    continuation: The wind grew stronger as the afternoon went on.
    black: the balloon
    white: the kite
  - text: The black cable runs to the monitor. The adapter is white and plugs in under the desk.
    continuation: Once both are connected, the screen should light up.
    black: the cable
    white: the adapter
  - text: For the interview he chose a white jacket. His shirt was black and freshly ironed.
    continuation: He checked himself in the mirror and picked up his keys.
    black: the shirt
    white: the jacket
  - text: There is a black goat in the top field. The pony beside it is white and rather fat.
    continuation: Both come to the fence whenever they hear a bucket.
    black: the goat
    white: the pony
  - text: Her suitcase is white, so it is easy to spot. Mine never turned up, and I had only my black rucksack for the week.
    continuation: The airline finally rang on the day we flew home.
    black: the rucksack
    white: the suitcase
  - text: The potter glazed the jug black. Then she dipped a wide bowl in white and set it on the rack.
    continuation: Both pieces would go into the kiln the next morning.
    black: the jug
    white: the bowl
  - text: A white canoe drifted near the reeds. We paddled over in our black kayak to see whether anyone needed help.
    continuation: It was empty, and its rope had simply come loose.
    black: the kayak
    white: the canoe
  - text: Grandad's toolbox is black and very heavy. He keeps it under a white stool in the garage.
    continuation: Nobody is allowed to borrow anything without asking.
    black: the toolbox
    white: the stool
  - text: The new oven is white. It looks a little odd next to the dishwasher, which is black.
    continuation: We will probably get used to it in a month or two.
    black: the dishwasher
    white: the oven
  - text: Tomas knitted a black hat over the winter. With the time left, he made a white cardigan for his niece.
    continuation: The sleeves came out slightly too long.
    black: the hat
    white: the cardigan
  - text: On the windowsill stood a white vase. A black candle had burned down beside it.
    continuation: A little wax had run onto the wood.
    black: the candle
    white: the vase
  - text: Look for the house with the black fence. There is a white bench just outside, where you can wait.
    continuation: I should be there by a quarter past four.
    black: the fence
    white: the bench
  - text: The baby dropped her white rattle. Her brother offered a black teddy instead.
    continuation: She studied it for a moment and began to chew its ear.
    black: the teddy
    white: the rattle
  - text: My bicycle is black, with a dent in the frame. I ride it wearing a white helmet.
    continuation: The trip to work takes about twenty minutes.
    black: the bicycle
    white: the helmet
  - text: They pitched a white tent by the lake. Between two pines they strung a black hammock.
    continuation: By sunset, everyone was arguing over who would sleep in it.
    black: the hammock
    white: the tent
  - text: A black kitten has moved into our shed. It sleeps on a white cushion that used to be on the porch.
    continuation: We have started leaving a saucer of food by the door.
    black: the kitten
    white: the cushion
  - text: The menu was white. Beside it the waiter laid a napkin, which was black.
    continuation: Then he went to fetch some water.
    black: the napkin
    white: the menu
  - text: Priya bought a black lamp for her study. The desk it stands on is white.
    continuation: Now she can read there long after dark.
    black: the lamp
    white: the desk
  - text: In the shop window hung a white raincoat. Below it sat a black handbag with a silver clasp.
    continuation: Neither had a price tag, which worried me.
    black: the handbag
    white: the raincoat
  - text: The ferry to the island is black. It ties up next to a white tugboat every evening.
    continuation: Gulls gather on the quay as the passengers come ashore.
    black: the ferry
    white: the tugboat
  - text: He mixed the batter with a white whisk. The spatula, a black one, had slipped behind the cooker.
    continuation: He had to turn the pancakes with a fork.
    black: the spatula
    white: the whisk
  - text: Our classroom has a black clock above the door. Under it stands a white cupboard full of paints.
    continuation: The children watch the hands closely just before lunch.
    black: the clock
    white: the cupboard
  - text: I wrapped the present in a white box. Around it I tied a black ribbon.
    continuation: All that remained was to write the card.
    black: the ribbon
    white: the box
  - text: The rug in the hall is black. That was a mistake, because our dog is white and sheds all year.
    continuation: We have to vacuum nearly every day.
    black: the rug
    white: the dog
  - text: A white tractor came slowly down the lane. It was pulling a black trailer stacked with hay.
    continuation: We stood on the verge to let it pass.
    black: the trailer
    white: the tractor
  - text: Use the black sponge for the pans. The white brush is only for glasses.
    continuation: Rinse them both well when you have finished.
    black: the sponge
    white: the brush
  - text: The guitarist walked on with a white guitar. She plugged it into a small black amplifier. The room went quiet.
    continuation: Her first song was one that everybody knew.
    black: the amplifier
    white: the guitar
  - text: My toothbrush is the black one. It is in the white cup by the tap.
    continuation: Could you put it in the wash bag for me?
    black: the toothbrush
    white: the cup
  - text: At the allotment we share a white wheelbarrow. The watering can is black and leaks a little.
    continuation: Somehow the beans get enough to drink anyway.
    black: the watering can
    white: the wheelbarrow
  - text: Oskar built a black tower out of blocks. Next to it he added a white bridge.
    continuation: Then he called everyone in to admire his city.
    black: the tower
    white: the bridge
  - text: The curtain in the guest room is white. We found a black quilt for the bed.
    continuation: The room is nearly ready for Saturday.
    black: the quilt
    white: the curtain
  - text: A black duck was dabbling at the edge of the pond. A white pigeon watched it from the path.
    continuation: Both hurried over when a child opened a bag of oats.
    black: the duck
    white: the pigeon
  - text: She keeps her stamps in a white tin. The album, which is black, is reserved for the rarest ones.
    continuation: She brings it out only for other collectors.
    black: the album
    white: the tin
  - text: The gym gave me a black mat. I put it down beside a white locker and began to stretch.
    continuation: The class started five minutes late.
    black: the mat
    white: the locker
  - text: Their caravan is white, with a dent near the step. In summer they roll out a black awning.
    continuation: It gives just enough shade for two chairs.
    black: the awning
    white: the caravan
  - text: I write my shopping lists with a black pencil. It hangs on a string from a white hook in the pantry.
    continuation: That way it never goes missing.
    black: the pencil
    white: the hook
  - text: The tailor held up a white waistcoat. He suggested wearing it with a black cap.
    continuation: I said that I would think about it overnight.
    black: the cap
    white: the waistcoat
  - text: Dad lit the black barbecue at noon. Mum opened a white parasol over the table.
    continuation: The first guests arrived before the sausages were ready.
    black: the barbecue
    white: the parasol
  - text: The boathouse on the point is white. The cottage behind it has been painted black.
    continuation: Walkers often stop there to eat their sandwiches.
    black: the cottage
    white: the boathouse
  - text: Our office printer is black and jams constantly. The white scanner next to it has never given any trouble.
    continuation: A technician is coming to look on Wednesday.
    black: the printer
    white: the scanner
  - text: Lena found a white button in the sewing basket. She stitched it onto her black coat.
    continuation: It did not match, but it would do until the weekend.
    black: the coat
    white: the button
  - text: The aquarium holds one black fish. It hides all day behind a white castle.
    continuation: It comes out only when the food is sprinkled in.
    black: the fish
    white: the castle
  - text: He wore a white apron at the market stall. The takings went into a black bucket under the counter.
    continuation: By two o'clock he had sold every loaf.
    black: the bucket
    white: the apron
  - text: A black scooter stood outside the bakery. Somebody had strapped a white crate to the back.
    continuation: It was already half full of warm rolls.
    black: the scooter
    white: the crate
  - text: The piano in the village hall is white. A black radiator ticks away right beside it.
    continuation: The heat is probably why it never stays in tune.
    black: the radiator
    white: the piano
  - text: We hung a black picture frame over the fireplace. On the opposite wall we put up a white shelf.
    continuation: It took three tries to get them level.
    black: the picture frame
    white: the shelf
  - text: My sister's sledge is white. I had to make do with a black tray from the kitchen.
    continuation: To her annoyance, I reached the bottom of the hill first.
    black: the tray
    white: the sledge
  - text: The coach blew her black whistle. Then she pointed to a white cone at the far end of the field.
    continuation: We groaned and started running.
    black: the whistle
    white: the cone
  - text: A white lantern hung over the cafe door. Beneath it, a black sign listed the day's soups.
    continuation: We read it twice and decided to go in.
    black: the sign
    white: the lantern
  - text: The toaster is black and older than I am. It sits on top of a white microwave.
    continuation: Both still work, so we see no reason to replace them.
    black: the toaster
    white: the microwave
  - text: Yusuf folded a white blanket over the end of the bunk. He tucked his black pillow against the wall.
    continuation: Within minutes the motion of the train had sent him to sleep.
    black: the pillow
    white: the blanket
