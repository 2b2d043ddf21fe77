game.component("kindness", {
  treats = { type = "integer", seen_by = "owner" },
}, { kept = true })

game.action(0, "feed", function(world, press)
  local player = press.player.entity
  for _, other in ipairs(world:near(player, 10)) do
    if world:has(other, "dog") then
      local kindness = world:get(player, "kindness")
      kindness.treats = kindness.treats + 1
      world:run("follow", { entity = other, target = player })
      world:run("tell", { entity = player, text = "You have made a friend." })
      return
    end
  end
  return false, "There is no dog near."
end)
