-- Night and day take turns, and fewer people are out at night.

local SECONDS_OF_EACH = 180
local CROWDS = {
  day = { pedestrians = 160, dog_walkers = 10, cars = 10 },
  night = { pedestrians = 25, dog_walkers = 2, cars = 3 },
}
local GREETINGS = { day = "The sun comes up.", night = "Night falls, and the streets empty." }

game.single("sky", { time = { type = "choice", choices = { "day", "night" } } })

game.on_set_up(function(world)
  world:run("timer", { name = "sky", every = SECONDS_OF_EACH })
end)

game.on_act("timer", function(world, act)
  if act.name == "sky" then
    local sky = world:single("sky")
    sky.time = sky.time == "day" and "night" or "day"
    world:run("population", CROWDS[sky.time])
    world:run("tell", { everyone = true, text = GREETINGS[sky.time] })
  end
end)
