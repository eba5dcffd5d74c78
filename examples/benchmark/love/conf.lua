---@param config table
function love.conf(config)
  config.window = { width = 1280, height = 720, vsync = 0 }
  for _, unused in ipairs({ "audio", "sound", "joystick" }) do
    config.modules[unused] = false
  end
end
