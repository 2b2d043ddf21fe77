-- The parts of the standard library that are shortest in Lua. This is rewritten as any script is, so it counts its
-- steps, and can change nothing that was made while scripts loaded.

local native = ...
local error, select, type, rawget = error, select, type, rawget
local gmatch, gsub, floor = string.gmatch, string.gsub, math.floor

function assert(value, ...)
  if not value then
    error(select("#", ...) > 0 and ... or "assertion failed")
  end
  return value, ...
end

function pairs(items)
  local keys, position = native.pairs(items), 0
  return function()
    while true do
      position = position + 1
      local key = keys[position]
      if key == nil then
        return nil
      end
      local value = rawget(items, key)
      if value ~= nil then
        return key, value
      end
    end
  end
end

-- The count makes it an error to keep one from loading, as it is for any other state.
function string.gmatch(...)
  local next_match, position = gmatch(...), 0
  return function()
    position = position + 1
    return next_match()
  end
end

function string.gsub(text, pattern, replacement, most)
  local kind = type(replacement)
  if kind ~= "function" and kind ~= "table" then
    return gsub(text, pattern, replacement .. "", most)
  end
  return gsub(text, pattern, function(...)
    local value
    if kind == "table" then
      value = replacement[(...)]
    else
      value = replacement(...)
    end
    return value and value .. ""
  end, most)
end

table = { unpack = native.unpack }

function table.pack(...)
  return { n = select("#", ...), ... }
end

function table.insert(list, ...)
  local last = #list
  if select("#", ...) == 1 then
    list[last + 1] = ...
    return
  end
  local position, value = ...
  if position < 1 or position > last + 1 then
    error("table.insert has a position outside the list")
  end
  for i = last, position, -1 do
    list[i + 1] = list[i]
  end
  list[position] = value
end

function table.remove(list, position)
  local last = #list
  position = position or last
  if position ~= last and (position < 1 or position > last + 1) then
    error("table.remove has a position outside the list")
  end
  local value = list[position]
  for i = position, last - 1 do
    list[i] = list[i + 1]
  end
  list[position > last and position or last] = nil
  return value
end

function table.move(from, first, last, start, to)
  to = to or from
  if start > first then
    for i = last - first, 0, -1 do
      to[start + i] = from[first + i]
    end
  else
    for i = 0, last - first do
      to[start + i] = from[first + i]
    end
  end
  return to
end

local function join(list, separator, first, last)
  if first == last then
    return list[first] .. ""
  end
  local middle = floor((first + last) / 2)
  return join(list, separator, first, middle) .. separator .. join(list, separator, middle + 1, last)
end

function table.concat(list, separator, first, last)
  first, last = first or 1, last or #list
  return first > last and "" or join(list, separator or "", first, last)
end

local function is_less(a, b)
  return a < b
end

local function merge_sort(list, spare, first, last, comes_first)
  if first >= last then
    return
  end
  local middle = (first + last) // 2
  merge_sort(list, spare, first, middle, comes_first)
  merge_sort(list, spare, middle + 1, last, comes_first)
  for i = first, middle do
    spare[i] = list[i]
  end
  local left, right = first, middle + 1
  while left <= middle do
    local goal = left + right - middle - 1
    if right <= last and comes_first(list[right], spare[left]) then
      list[goal] = list[right]
      right = right + 1
    else
      list[goal] = spare[left]
      left = left + 1
    end
  end
end

-- Stable, where Lua's own picks pivots by the clock.
function table.sort(list, comes_first)
  merge_sort(list, {}, 1, #list, comes_first or is_less)
end
