-- Binds the C library through LuaJIT's FFI. The declarations are read from its header.

local ffi = require("ffi")

---@param folder string where `./run c` has put the library and `gnist.h`
---@return ffi.namespace* library
---@return ffi.cdata* get_proc_address
return function(folder)
  local file = assert(io.open(folder .. "/gnist.h"))
  local header = file:read("*a")
  file:close()
  header = header:gsub("#ifdef __cplusplus.-#endif[^\n]*", "")
  header = header:gsub("#define (%S+) (%d+)", "enum { %1 = %2 };"):gsub("\n#[^\n]*", "")
  ffi.cdef(header .. "void *SDL_GL_GetProcAddress(const char *name);")
  local name = ({ Windows = "gnist.dll", OSX = "libgnist.dylib" })[ffi.os] or "libgnist.so"
  local sdl = ffi.os == "Windows" and ffi.load("SDL2") or ffi.C
  return ffi.load(folder .. "/" .. name), sdl.SDL_GL_GetProcAddress
end
