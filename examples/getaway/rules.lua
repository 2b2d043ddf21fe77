-- Rob the shop, lose the police, and bring the loot to the hideout.

game.version(1)

require("robbers")
require("shop")
require("police")
require("night")
