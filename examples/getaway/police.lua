-- Police cars hunt whoever is wanted, for as long as one of them keeps seeing it.

local robbers = require("robbers")

local police = {}

local CARS = 2
local SIGHT = 45
local REACH = 7
local SECONDS_TO_LOSE = 20
local SECONDS_TO_ARREST = 3

game.component("wanted", {
  seconds = { type = "seconds", min = 0, seen_by = "owner", traced_as = "wanted" },
  cornered = { type = "seconds", min = 0 },
})

game.component("patrol_car", {
  suspect = "entity",
  leaves_at = "tick",
})

game.prefab("police_car", { extends = "car", patrol_car = {}, vehicle = { engine = 5 } })

function police.raise_alarm(world, suspect)
  local is_hunted = world:has(suspect, "wanted")
  world:put(suspect, "wanted", { seconds = SECONDS_TO_LOSE })
  robbers.tell(world, suspect, "You were seen! Take a car, and lose the police.")
  if is_hunted then
    return
  end
  local station = world:pose(world:find("station")).at
  for number = 1, CARS do
    local spot = world:nearest_lane(station + vec(14 * number, 0))
    local car = world:spawn("police_car", { at = spot.at, facing = spot.facing, patrol_car = { suspect = suspect } })
    if car then
      world:run("pursue", { entity = car, target = suspect, speed = 16 })
    end
  end
end

local function call_off(world, suspect, text)
  world:remove(suspect, "wanted")
  robbers.tell(world, suspect, text)
end

-- How far off the nearest car is that can see the suspect, or its car.
local function nearest_watcher(world, suspect)
  local seen = world:read(suspect, "rider.vehicle") or suspect
  local at = world:pose(seen).at
  local nearest = math.huge
  for car in world:each("patrol_car") do
    local away = world:pose(car).at:distance(at)
    if away < SIGHT and world:sees(car, seen) then
      nearest = math.min(nearest, away)
    end
  end
  return nearest, world:pose(seen).velocity:length()
end

game.system("react", "manhunt", function(world)
  for suspect, wanted in world:each("wanted") do
    local away, speed = nearest_watcher(world, suspect)
    wanted.seconds = away < SIGHT and SECONDS_TO_LOSE or wanted.seconds - world:dt()
    wanted.cornered = away < REACH and speed < 2 and wanted.cornered + world:dt() or 0
    if wanted.cornered >= SECONDS_TO_ARREST or world:condition(suspect) == "dead" then
      robbers.drop_loot(world, suspect)
      call_off(world, suspect, "Busted! The police take the loot.")
    elseif wanted.seconds == 0 then
      call_off(world, suspect, "You have lost the police. Get to the hideout.")
    end
  end
end)

game.system("upkeep", "stand_down", function(world)
  for car, patrol in world:each("patrol_car") do
    if patrol.leaves_at == 0 and not world:has(patrol.suspect, "wanted") then
      world:run("resume", { entity = car })
      patrol.leaves_at = world:after(30)
    elseif patrol.leaves_at ~= 0 and world:tick() >= patrol.leaves_at and not world:player_of(world:driver(car)) then
      world:despawn(car)
    end
  end
end)

return police
