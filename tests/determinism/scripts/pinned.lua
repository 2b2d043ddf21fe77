-- Whatever could differ between machines is folded into the world, bit for bit.

game.single("digest", { value = "integer" })
game.component("wanderer", { goal = "point", trips = "integer" })

local function fold(world, ...)
  local digest = world:single("digest")
  for _, value in ipairs({ ... }) do
    local text = math.type(value) == "float" and value == value and ("%a"):format(value) or tostring(value)
    for i = 1, #text do
      digest.value = (digest.value * 31 + text:byte(i)) % 999999999989
    end
  end
end

game.on_set_up(function(world)
  for _ = 1, 20 do
    assert(world:spawn("pedestrian", { wanderer = {} }))
  end
end)

game.mind("wander", "wanderer", function(world, entity, state)
  if state.trips == 0 or world:travel(entity, { to = state.goal, speed = 3 }) ~= "under_way" then
    local place = world:random_place(entity, 5, 25, world:random(entity, "wander"))
    state.goal = place and place.at or world:pose(entity).at
    state.trips = state.trips + 1
  end
end)

game.system("upkeep", "mathematics", function(world)
  local x = (math.random() - 0.5) * 10 ^ math.random(-3, 7)
  fold(world, math.sin(x), math.cos(x), math.tan(x), math.atan(x, 3), math.asin(x), math.acos(x / 1e7))
  fold(world, math.exp(x), math.log(x), math.log(x * x, 10), x ^ 3, math.abs(x) ^ 0.37, math.sqrt(x), x % 0.7, x // 0.3)
  fold(world, x .. "", ("%.3f %g"):format(x, x), tonumber(x .. ""), vec(x, 1):rotated(x):angle(), 0 / 0, -(0 / 0))
end)

game.system("upkeep", "order", function(world)
  local things = { [true] = 1, [2.5] = 2 }
  local entities = world:all("wanderer")
  for i, entity in ipairs(entities) do
    things[entity], things["key" .. math.random(1000)], things[math.random(30)] = i, i, i
  end
  for key, value in pairs(things) do
    fold(world, key, value)
  end
  table.sort(entities, function(a, b)
    return world:get(a, "wanderer").trips > world:get(b, "wanderer").trips
  end)
  fold(world, #things, table.unpack(entities))
end)

-- Where its budget ends is state too.
game.system("upkeep", "endless", function(world)
  while world:tick() % 200 == 0 do
    fold(world, world:tick())
  end
end)
