-- What a player is, has and keeps.

local robbers = {}

game.component("wallet", {
  money = { type = "integer", min = 0, seen_by = "owner", traced_as = "money" },
}, { kept = true })

game.component("robber", {
  loot = { type = "integer", min = 0, seen_by = "owner", traced_as = "loot" },
  pet = "entity",
})

game.ability("dash", { button = 1, speed = 9, duration = 0.25, cooldown = 2 })
game.prefab("robber", { extends = "player", robber = {} })

function robbers.tell(world, entity, text)
  world:run("tell", { entity = entity, text = text })
end

function robbers.send_to(world, entity, region, text)
  world:run("mark", { entity = entity, at = world:pose(world:find(region)).at, text = text })
end

function robbers.drop_loot(world, entity)
  world:get(entity, "robber").loot = 0
  robbers.send_to(world, entity, "till", "Shop")
end

game.on_joining(function(_, joining)
  joining.prefab = "robber"
  joining.arguments.at = vec(22, 7)
end)

game.on_join(function(world, player)
  local dog = world:spawn("dog", { at = vec(21, 7) })
  if dog then
    world:run("adopt", { entity = dog, owner = player.entity, lead = false })
    world:get(player.entity, "robber").pet = dog
  end
  robbers.send_to(world, player.entity, "till", "Shop")
  robbers.tell(world, player.entity, "Walk into the shop, and rob the till.")
end)

game.on_leave(function(world, player)
  local pet = world:get(player.entity, "robber").pet
  if world:exists(pet) then
    world:despawn(pet)
  end
end)

game.on_act("enter_region", function(world, act)
  local robber = world:get(act.by, "robber")
  if act.region ~= world:find("hideout") or not robber or robber.loot == 0 then
    return
  end
  if world:has(act.by, "wanted") then
    return robbers.tell(world, act.by, "Lose the police before you come here.")
  end
  local wallet = world:get(act.by, "wallet")
  wallet.money = wallet.money + robber.loot
  robbers.tell(world, act.by, ("You keep %d, and now have %d."):format(robber.loot, wallet.money))
  robbers.drop_loot(world, act.by)
end)

return robbers
