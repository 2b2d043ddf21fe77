---@meta
-- Types for the Lua language server. Lengths are in metres, times in seconds and angles in degrees.

---An id, which can be compared, printed and used as a key. Nobody is nil.
---@class Entity: lightuserdata

---A component of one entity, or a single table. Its fields are the world's own cells.
---@alias Row table<string, any>

---@alias Point Vec|[number, number]
---@alias Where Point|Entity|Place
---@alias Audience "server"|"owner"|"team"|"everyone"
---@alias Stage "sense"|"decide"|"move"|"react"|"upkeep"
---@alias Keys table<string, any>

---@alias FieldType
---| "integer" | "ratio" | "flag" | "text" | "choice" | "entity" | "tick"
---| "metres" | "seconds" | "speed" | "acceleration" | "rate" | "angle" | "point" | "velocity"

---@class Field
---@field type FieldType
---@field default? any
---@field min? number
---@field max? number
---@field size? integer Of a text, in bytes
---@field choices? string[]
---@field seen_by? Audience
---@field traced_as? string
---@field formerly? string
---@field required? boolean For a command
---@field activity? boolean Whether this choice is the entity's activity

---@alias Fields table<string, Field|FieldType>

---@class Place
---@field at Vec
---@field level? integer
---@field elevation? number

---@class Spot: Place
---@field facing number

---@class Pose: Spot
---@field velocity Vec
---@field height number
---@field indoors boolean

---@class Player
---@field id integer
---@field entity Entity
---@field name string
---@field account string

---@class Act
---@field act string
---@field by? Entity
---@field at Vec
---@field [string] any

---@class RayEnd
---@field at Vec
---@field elevation number
---@field stopped boolean
---@field body? Entity

---@class Input
---@field direction? number
---@field pace? number 0 stands, 1 walks, 2 runs and 3 sprints
---@field aim? number
---@field aim_pitch? number
---@field aim_distance? number
---@field weapon? string
---@field throttle? number
---@field steering? number
---@field buttons? string[]

---@class Controls
---@field throttle? number
---@field brake? number
---@field steering? number
---@field handbrake? boolean

---@class Goal
---@field to Where
---@field speed? number
---@field near_enough? number
---@field hurrying? boolean

---@alias Joining { player: Player, prefab: string, arguments: Keys, data: Keys }
---@alias Damage { target: Entity, by: Entity?, weapon: string, amount: number, vetoed: boolean }
---@alias Attack { by: Entity, weapon: string, target: Entity? }
---@alias Press { player: Player, aim: number, aim_distance: number }
---@alias System fun(world: World)

---It cannot be changed.
---@class Vec
---@field x number
---@field y number
---@operator add(Point): Vec
---@operator sub(Point): Vec
---@operator mul(number): Vec
---@operator div(number): Vec
---@operator unm: Vec
local Vec = {}

---@param x number
---@param y number
---@return Vec
function vec(x, y) end

---@class Random
local Random = {}

---@class World
local World = {}

---@class Sandbox
local Sandbox = {}

game = {}

---Only in a file that `borough test` runs.
---@param name string
---@param run fun(sandbox: Sandbox)
function test(name, run) end

---@return number
function Vec:length() end

---@param other Point
---@return number
function Vec:distance(other) end

---@param other Point
---@return number
function Vec:dot(other) end

---@param other Point
---@return number
function Vec:cross(other) end

---Of length 1, or else 0.
---@return Vec
function Vec:direction() end

---Anticlockwise from east.
---@return number
function Vec:angle() end

---@param angle number
---@return Vec
function Vec:rotated(angle) end

---From 0 to count - 1.
---@param count integer
---@return integer
function Random:below(count) end

---@param share number
---@return boolean
function Random:chance(share) end

---@param low number
---@param high number
---@return number
function Random:between(low, high) end

---@return number
function Random:angle() end

---The next `on_upgrade` is told it.
---@param version integer
function game.version(version) end

---A kept one is a player's, and waits for its account's next visit.
---@param name string
---@param fields Fields
---@param options? { kept: boolean }
function game.component(name, fields, options) end

---Lets an upgrade drop what accounts have of a kept component.
---@param component string
function game.forget(component) end

---One row that belongs to the world.
---@param name string
---@param fields Fields
function game.single(name, fields) end

---A list that belongs to the world.
---@param name string
---@param fields Fields
---@param max_rows integer
function game.table(name, fields, max_rows) end

---@param name string
---@param fields Fields
function game.act(name, fields) end

---@param name string
---@param fields Fields
---@param apply fun(world: World, arguments: Keys): false?, string?
function game.command(name, fields, apply) end

---@param name string
---@param keys Keys
function game.prefab(name, keys) end

---@param name string
---@param keys Keys
function game.weapon(name, keys) end

---@param name string
---@param keys Keys
function game.ability(name, keys) end

---@param field string
---@param audience Audience
function game.expose(field, audience) end

---@param stage Stage
---@param name string
---@param run System
function game.system(stage, name, run) end

---@param other string
---@param name string
---@param run System
function game.system_before(other, name, run) end

---@param other string
---@param name string
---@param run System
function game.system_after(other, name, run) end

---@param other string
---@param run System
function game.replace_system(other, run) end

---It thinks ten times a second for each entity with the component.
---@param name string
---@param component string
---@param think fun(world: World, entity: Entity, state: Row)
function game.mind(name, component, think) end

---@param button integer
---@param name string
---@param perform fun(world: World, press: Press): false?, string?
function game.action(button, name, perform) end

---@param run fun(world: World): false?, string?
function game.on_set_up(run) end

---@param run fun(world: World, old_version: integer): false?, string?
function game.on_upgrade(run) end

---@param choose fun(world: World, joining: Joining): false?, string?
function game.on_joining(choose) end

---@param run fun(world: World, player: Player)
function game.on_join(run) end

---@param run fun(world: World, player: Player)
function game.on_leave(run) end

---@param judge fun(world: World, damage: Damage)
function game.on_damage(judge) end

---@param judge fun(world: World, attack: Attack): false?, string?
function game.on_attack(judge) end

---@param judge fun(world: World, entity: Entity, ability: string): false?, string?
function game.on_ability(judge) end

---@param name string
---@param react fun(world: World, act: Act)
function game.on_act(name, react) end

---@return integer
function World:tick() end

---@return integer
function World:tick_rate() end

---@return number
function World:dt() end

---The tick that is so long from now.
---@param seconds number
---@return integer
function World:after(seconds) end

---It depends on the seed, the tick, the entity and the purpose alone.
---@param entity Entity?
---@param purpose string
---@return Random
function World:random(entity, purpose) end

---@param entity Entity?
---@param component string
---@return boolean
function World:has(entity, component) end

---@param entity Entity?
---@param component string
---@return Row?
function World:get(entity, component) end

---The fields that are left out get their defaults.
---@param entity Entity
---@param component string
---@param fields? Row
---@return Row?
function World:put(entity, component, fields) end

---@param entity Entity
---@param component string
function World:remove(entity, component) end

---@param entity Entity
---@param component string
---@param change fun(row: Row)
---@return boolean
function World:edit(entity, component, change) end

---@param component string
---@return Entity[]
function World:all(component) end

---@param component string
---@return fun(): Entity, Row
function World:each(component) end

---@param name string
---@return Row
function World:single(name) end

---@param name string
---@param fields Row
function World:put_single(name, fields) end

---Copies.
---@param name string
---@return Keys[]
function World:rows(name) end

---@param name string
---@param rows Keys[]
function World:put_rows(name, rows) end

---@param entity Entity?
---@return boolean
function World:exists(entity) end

---@param name string
---@return Entity?
function World:find(name) end

---@param entity Entity
---@return string
function World:prefab(entity) end

---@param entity Entity
---@return string
function World:kind(entity) end

---As in "dog.owner".
---@param entity Entity
---@param field string
---@return any
function World:read(entity, field) end

---Nil if the entity has gone, or has no body.
---@param entity Entity
---@return Pose
function World:pose(entity) end

---@param entity Entity
---@return "awake"|"asleep"|"dead"
function World:condition(entity) end

---@param command string
---@param arguments? Keys
---@return boolean done, string? reason
function World:run(command, arguments) end

---@param prefab string
---@param arguments? Keys
---@return Entity? entity, string? reason
function World:spawn(prefab, arguments) end

---@param entity Entity
---@return boolean done, string? reason
function World:despawn(entity) end

---@param entity Entity
---@param field string
---@param value any
---@return boolean done, string? reason
function World:set(entity, field, value) end

---@param target Entity
---@param damage number
---@param by? Entity
---@param weapon? string
---@return boolean
function World:hurt(target, damage, by, weapon) end

---@param act string
---@param fields? Keys
---@param by? Entity
---@param at? Point
function World:emit(act, fields, by, at) end

---Those of this tick so far.
---@return Act[]
function World:acts() end

---@return Player[]
function World:players() end

---@param entity Entity?
---@return Player?
function World:player_of(entity) end

---@param player Player|Entity
---@param action string
---@return boolean
function World:holds(player, action) end

---@param player Player|Entity
---@return Input
function World:input(player) end

---@param car Entity
---@param controls Controls
---@return boolean done, string? reason
function World:drive(car, controls) end

---@param car Entity
---@return Controls
function World:controls(car) end

---@param car Entity
---@return Entity?
function World:driver(car) end

---@param car Entity
---@return Entity[]
function World:riders(car) end

---@param entity Entity
---@param weapon string
---@return integer?
function World:rounds(entity, weapon) end

---@param entity Entity
---@param ability string
---@return number?
function World:cooldown(entity, ability) end

---@param timer string
---@param entity? Entity
---@return number?
function World:time_left(timer, entity) end

---@param region Entity
---@return Entity[]
function World:inside(region) end

---The nearest first.
---@param place Where
---@param radius number
---@return Entity[]
function World:near(place, radius) end

---@param from Where
---@param to Where
---@param ignored? Entity
---@return RayEnd
function World:ray(from, to, ignored) end

---Between two elevations.
---@param from Place
---@param to Place
---@param ignored? Entity
---@return RayEnd
function World:cast(from, to, ignored) end

---@param from Where
---@param to Where
---@return boolean
function World:can_see(from, to) end

---@param viewer Entity
---@param other Entity
---@return boolean
function World:sees(viewer, other) end

---@param viewer Entity
---@param other Entity
---@return boolean
function World:notices(viewer, other) end

---@param entity Entity
---@return Place
function World:eye(entity) end

---@param place Where
---@return Place?
function World:ground(place) end

---@param place Where
---@return string
function World:surface(place) end

---@param kind string
---@return Place[]
function World:props(kind) end

---@param from Where
---@param to Where
---@return Place[]?
function World:path(from, to) end

---@param place Where
---@return Spot?
function World:nearest_lane(place) end

---@param place Where
---@return Spot?
function World:nearest_kerb(place) end

---@param place Where
---@return Spot?
function World:nearest_door(place) end

---@param from Where
---@param to Where
---@return number?
function World:road_distance(from, to) end

---@param from Where
---@param nearest number
---@param furthest number
---@param random? Random
---@return Place?
function World:random_place(from, nearest, furthest, random) end

---@param entity Entity
---@param goal Goal
---@return "under_way"|"arrived"|"failed"
function World:travel(entity, goal) end

---@param entity Entity
---@param velocity Point
function World:walk(entity, velocity) end

---@param entity Entity
function World:stand(entity) end

---@param entity Entity
---@param facing number
function World:face(entity, facing) end

---@param entity Entity
---@return boolean
function World:claim(entity) end

---@return World
function Sandbox:world() end

---@return integer
function Sandbox:hash() end

---@param ticks? integer
---@return Act[]
function Sandbox:step(ticks) end

---@param name string
---@param account? string
---@param data? Keys
---@return Player? player, string? reason
function Sandbox:join(name, account, data) end

---@param player Player
---@return Act[]
function Sandbox:leave(player) end

---@param player Player
---@param input Input
function Sandbox:hold(player, input) end

---@param player Player
---@param action string
---@param aim? number
---@return Act[]
function Sandbox:press(player, action, aim) end
