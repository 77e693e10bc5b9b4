-- lua play.lua ASSETS GAME SEED FRAMES TRACE EVERY [IDLE]
-- Plays a game on the stand-in, and prints the engine's state after each frame as JSON.
-- With EVERY at 0, nothing is recorded. With IDLE, the collector runs too.
local assets, game, seed, frames, trace, every, idle = ...
local engine = require("standin").start(assets)

if idle then require("AtlasCollector").start({idle = tonumber(idle), interval = 1}) end
local AtlasRecorder = require("AtlasRecorder")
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
