---@param settings table
function love.conf(settings)
  settings.window = { title = "LÖVE with gnist", width = 900, height = 600, vsync = 1 }
  settings.modules.audio = false
  settings.modules.sound = false
end
