-- The till fills up, and can be robbed.

local police = require("police")
local robbers = require("robbers")

local FULL_TILL = 500
local TAKINGS = 25
local EARSHOT = 20

game.single("shop", { cash = { type = "integer", min = 0, max = FULL_TILL, default = 300 } })
game.act("robbery", { amount = { type = "integer", seen_by = "everyone" } })
game.prefab("shopkeeper", { extends = "player", without = { "playable" }, kind = "pedestrian" })

game.on_set_up(function(world)
  world:run("timer", { name = "takings", every = 5 })
end)

game.on_act("timer", function(world, act)
  if act.name == "takings" then
    local shop = world:single("shop")
    shop.cash = shop.cash + TAKINGS
  end
end)

local function is_at_till(world, entity)
  for _, other in ipairs(world:inside(world:find("till"))) do
    if other == entity then
      return true
    end
  end
  return false
end

local function is_witnessed(world, robber)
  for _, other in ipairs(world:near(robber, EARSHOT)) do
    local is_bystander = world:kind(other) == "pedestrian" and world:condition(other) == "awake"
    if is_bystander and world:sees(other, robber) then
      return true
    end
  end
  return false
end

game.action(0, "rob", function(world, press)
  local entity = press.player.entity
  local shop = world:single("shop")
  if not is_at_till(world, entity) then
    return false, "There is nothing to rob here."
  end
  if shop.cash == 0 then
    return false, "The till is empty."
  end

  local robber = world:get(entity, "robber")
  robber.loot = robber.loot + shop.cash
  world:emit("robbery", { amount = shop.cash }, entity)
  shop.cash = 0
  robbers.send_to(world, entity, "hideout", "Hideout")
  if is_witnessed(world, entity) then
    police.raise_alarm(world, entity)
  else
    robbers.tell(world, entity, "Nobody saw that. Get to the hideout.")
  end
end)
