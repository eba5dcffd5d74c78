-- One fountain twice: LÖVE's own particles on the left, and gnist's on the right. Each is timed, with the driver waited for.
--
--     ./run c
--     love examples/love target/c [FRAMES]
--
-- With FRAMES it ends after so many, and prints the median milliseconds of each.

local ffi = require("ffi")

local RATE = 20000
local SCENE = [=[
format = 2
[[system]]
emitter = { rate = %d, life = 2.5, speed = 560, angle_noise = [14, 0] }
forces.gravity = [0, -400, 0]
look = { texture = "dot", size = 1.5, color = [[1, 0.8, 0.2, 1], [0.1, 0.4, 1, 0]] }
]=]

---@class Fountain
---@field name string
---@field frame fun(seconds: number): integer updates it, draws it, and counts its particles
---@field times number[]

---@type Fountain[]
local fountains
---@type fun()
local finish
---@type integer?
local last_frame

---@return Fountain
local function own_fountain()
  local dot = love.image.newImageData(64, 64)
  dot:mapPixel(function(x, y)
    return 1, 1, 1, math.max(0, 1 - math.sqrt((x - 31.5) ^ 2 + (y - 31.5) ^ 2) / 32)
  end)
  local system = love.graphics.newParticleSystem(love.graphics.newImage(dot, { mipmaps = true }), 3 * RATE)
  system:setEmissionRate(RATE)
  system:setParticleLifetime(2.5)
  system:setDirection(math.rad(-90))
  system:setSpread(math.rad(28))
  system:setSpeed(560)
  system:setLinearAcceleration(0, 400)
  system:setColors(1, 0.8, 0.2, 1, 0.1, 0.4, 1, 0)
  system:setSizes(3 / 64)
  for _ = 1, 150 do
    system:update(1 / 60)
  end
  local function frame(seconds)
    system:update(seconds)
    love.graphics.setBlendMode("add")
    love.graphics.draw(system, 225, 560)
    love.graphics.setBlendMode("alpha")
    return system:getCount()
  end
  return { name = "LÖVE", frame = frame, times = {} }
end

---@param folder string
---@return Fountain
local function gnist_fountain(folder)
  local gnist, get_proc_address = require("gnist")(folder)
  local function check(result)
    return assert(result ~= nil and result ~= 0 and result, ffi.string(gnist.gnist_last_error()))
  end
  finish = ffi.cast("void (*)(void)", get_proc_address("glFinish"))
  local scene, view = SCENE:format(RATE), ffi.new("gnist_view")
  local effect = ffi.gc(check(gnist.gnist_effect_from_memory(scene, #scene)), gnist.gnist_effect_free)
  local world = ffi.gc(check(gnist.gnist_world_new()), gnist.gnist_world_free)
  local renderer = check(gnist.gnist_renderer_new(get_proc_address))
  check(gnist.gnist_renderer_set_mode(renderer, gnist.GNIST_MODE_SPLAT))
  check(gnist.gnist_world_view_2d(world, 0, 0, love.graphics.getWidth(), love.graphics.getHeight(), true, view))
  check(gnist.gnist_world_spawn(world, effect, ffi.new("gnist_spawn", { pose = { position = { 675, 560, 0 } } })))
  check(gnist.gnist_world_update(world, 2.5))
  local function frame(seconds)
    check(gnist.gnist_world_update(world, seconds))
    love.graphics.flushBatch()
    check(gnist.gnist_world_draw(world, renderer, view))
    return tonumber(gnist.gnist_world_active_count(world))
  end
  return { name = "gnist", frame = frame, times = {} }
end

---@param arguments string[]
function love.load(arguments)
  fountains = { own_fountain(), gnist_fountain(arguments[1] or "target/c") }
  last_frame = tonumber(arguments[2])
end

function love.draw()
  for index, fountain in ipairs(fountains) do
    love.graphics.flushBatch()
    finish()
    local start = love.timer.getTime()
    local count = fountain.frame(1 / 60)
    love.graphics.flushBatch()
    finish()
    local milliseconds = 1000 * (love.timer.getTime() - start)
    love.graphics.print(("%s: %d particles, %.1f ms"):format(fountain.name, count, milliseconds), 450 * index - 330, 16)
    if last_frame then
      table.insert(fountain.times, milliseconds)
    end
    if #fountain.times == last_frame then
      table.sort(fountain.times)
      print(("%s %d %.2f"):format(fountain.name, count, fountain.times[math.ceil(last_frame / 2)]))
      love.event.quit()
    end
  end
end

---@param message string
function love.errorhandler(message)
  io.stderr:write(message, "\n")
  os.exit(1)
end
