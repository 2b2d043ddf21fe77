-- borough test town.toml tests.lua

local function put(sandbox, player, at)
  assert(sandbox:world():run("place", { entity = player.entity, at = at }))
  return sandbox:step(2)
end

local function rob(sandbox, player)
  put(sandbox, player, vec(28, 19))
  return sandbox:press(player, "rob")
end

local function find_act(acts, name)
  for _, act in ipairs(acts) do
    if act.act == name then
      return act
    end
  end
end

test("a robber walks into the shop with a dog, and is seen at the till", function(sandbox)
  local world = sandbox:world()
  local player = sandbox:join("robber")
  assert(world:read(world:get(player.entity, "robber").pet, "dog.owner") == player.entity)
  assert(find_act(sandbox:press(player, "rob"), "refused").reason == "There is nothing to rob here.")

  put(sandbox, player, vec(28, 8))
  sandbox:hold(player, { direction = 90, pace = 2 })
  sandbox:step(66)
  sandbox:hold(player, {})
  assert(find_act(sandbox:press(player, "rob"), "robbery").amount == 300)
  assert(world:has(player.entity, "wanted"))
  assert(#world:all("patrol_car") == 2)
end)

test("one who waits in the street is arrested", function(sandbox)
  local world = sandbox:world()
  local player = sandbox:join("robber")
  rob(sandbox, player)
  put(sandbox, player, vec(-60, 84))
  sandbox:step(25 * 30)
  assert(not world:has(player.entity, "wanted"))
  assert(world:get(player.entity, "robber").loot == 0)
end)

test("one who stays out of sight loses the police, and keeps the money for the next visit", function(sandbox)
  local world = sandbox:world()
  local player = sandbox:join("robber", "account-1")
  rob(sandbox, player)
  put(sandbox, player, vec(22, 22))
  sandbox:step(45 * 30)
  assert(not world:has(player.entity, "wanted"))
  put(sandbox, player, vec(-60, -45))
  sandbox:leave(player)

  local again = sandbox:join("another name", "account-1")
  assert(world:get(again.entity, "wallet").money == 300)
  assert(world:get(sandbox:join("stranger", "account-2").entity, "wallet").money == 0)
end)

test("a robber takes a car, and the police pursue it", function(sandbox)
  local world = sandbox:world()
  local player = sandbox:join("robber")
  rob(sandbox, player)
  local car = assert(world:spawn("car", { at = vec(28, -1.6), facing = 0, without = { "driver" } }))
  put(sandbox, player, vec(28, 0.2))
  sandbox:press(player, "enter")
  assert(world:driver(car) == player.entity)

  sandbox:hold(player, { throttle = 1 })
  sandbox:step(4 * 30)
  assert(world:pose(car).at.x > 45)
  sandbox:hold(player, { buttons = { "brake" } })
  local nearest = math.huge
  for _ = 1, 20 do
    sandbox:step(30)
    for police_car in world:each("patrol_car") do
      nearest = math.min(nearest, world:pose(police_car).at:distance(world:pose(car).at))
    end
  end
  assert(nearest < 45, nearest)
end)

test("a dash is faster than a sprint", function(sandbox)
  local player = sandbox:join("robber")
  sandbox:hold(player, { direction = 0, pace = 1 })
  sandbox:press(player, "dash")
  assert(sandbox:world():pose(player.entity).velocity:length() > 7)
end)

test("nights are quieter", function(sandbox)
  local world = sandbox:world()
  local by_day = #world:all("pedestrian")
  sandbox:step(300 * 30)
  assert(world:single("sky").time == "night")
  assert(#world:all("pedestrian") < by_day / 2)
end)
