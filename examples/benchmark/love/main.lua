-- The fountain in LÖVE: `love . COUNT [brief]`.
-- Prints the median nanoseconds for each particle: for `update`, and for `update` and drawing.

local DOT = 64 -- texels across
local WIDTH = 2 -- pixels across

---@param count integer
---@return love.ParticleSystem
local function fountain(count)
  local dot = love.image.newImageData(DOT, DOT)
  dot:mapPixel(function(x, y)
    local across, down = 2 * (x + 0.5) / DOT - 1, 2 * (y + 0.5) / DOT - 1
    return 1, 1, 1, math.max(0, 1 - math.sqrt(across * across + down * down))
  end)
  local system = love.graphics.newParticleSystem(love.graphics.newImage(dot), math.floor(1.2 * count))
  system:setEmissionRate(count / 2.5)
  system:setParticleLifetime(2, 3)
  system:setPosition(640, 700)
  system:setDirection(math.rad(-90))
  system:setSpread(1)
  system:setSpeed(500, 700)
  system:setLinearAcceleration(0, 400)
  system:setLinearDamping(0.1)
  system:setColors(1, 1, 0, 1, 0, 1, 0, 0)
  system:setSizes(WIDTH / DOT)
  return system
end

---@param system love.ParticleSystem
---@param frames integer
---@param after fun() what a frame does after its update
---@return number
local function median_cost(system, frames, after)
  local costs = {}
  for frame = 1, frames do
    local start = love.timer.getTime()
    system:update(1 / 60)
    after()
    costs[frame] = 1e9 * (love.timer.getTime() - start) / system:getCount()
  end
  table.sort(costs)
  return costs[math.ceil(frames / 2)]
end

---@param arguments string[]
function love.load(arguments)
  local count = tonumber(arguments[1])
  local system, canvas = fountain(count), love.graphics.newCanvas()
  -- Four seconds fill it. At 60 steps a second, that takes a minute for each million.
  local is_brief = arguments[2] == "brief"
  local fps = is_brief and 5 or 60
  for _ = 1, 4 * fps do
    system:update(1 / fps)
  end

  local update = median_cost(system, is_brief and 7 or 31, function() end)
  love.graphics.setBlendMode("add")
  local frame = median_cost(system, is_brief and 3 or 9, function()
    canvas:renderTo(function()
      love.graphics.clear()
      love.graphics.draw(system)
    end)
    canvas:newImageData(1, 1, 0, 0, 1, 1) -- waits for the driver
  end)
  print(update .. " " .. frame)
  love.event.quit()
end

---LÖVE's own handler would show the error in a window, and wait.
---@param message string
function love.errorhandler(message)
  io.stderr:write(message, "\n")
  os.exit(1)
end
