-- lua play.lua ASSETS RECORDER GAME SEED FRAMES TRACE EVERY
-- Plays a game on the stand-in, and prints the engine's state after each frame as JSON.
-- With EVERY at 0, nothing is recorded.
local assets, recorder, game, seed, frames, trace, every = ...
local engine = assert(loadfile((arg[0]:gsub("play.lua$", "standin.lua"))))(dofile(assets))

function print(message) io.stderr:write(message, "\n") end
setmetatable(_G, { -- as cc.disable_global does
    __newindex = function(_, name) error("the global " .. name .. " was set") end,
    __index = function(_, name) error("the global " .. name .. " was read") end
})

local AtlasRecorder = dofile(recorder)
if every ~= "0" then AtlasRecorder.start({path = trace, every = tonumber(every)}) end
local step = assert(loadfile(game))(AtlasRecorder.mark, tonumber(seed))
for frame = 0, frames - 1 do
    step(frame)
    local drawn = engine.runFrame()
    local info = cc.Director:getInstance():getTextureCache():getCachedTextureInfo():gsub('"', '\\"'):gsub("\n", "\\n")
    io.write(string.format('{"frame":%d,"liveTextures":%d,"liveObjects":%d,"createdObjects":%d,"drawn":[%s],"info":"%s"}\n',
        frame, engine.liveTextures, engine.liveObjects, engine.createdObjects, table.concat(drawn, ","), info))
end
engine.dispatch("director_reset")
