-- lua play.lua ASSETS EVENTS IDLE INTERVAL BUDGET KEEP_UNDRAWN [TRACE]
-- Plays a case with the collector, and prints what that did. cases_test.go describes both tables.
local assets, events, idle, interval, budget, keepUndrawn, trace = ...
local engine = require("standin").start(assets)
local AtlasCollector = require("AtlasCollector")
local director, frames = cc.Director:getInstance(), cc.SpriteFrameCache:getInstance()
local textures, nodes, scene = director:getTextureCache(), {}, cc.Scene:create()

local function say(...) io.write(table.concat({...}, "\t"), "\n") end

local function lookUp(name)
    local frame = frames:getSpriteFrame(name)
    if not frame then say("miss", director:getTotalFrames(), name) end
    return frame
end

local ops = {
    load_plist = function(_, path) frames:addSpriteFrames(path) end,
    load_texture = function(_, path) textures:addImage(path) end,
    create = function(node) nodes[node] = cc.Node:create() end,
    create_image = function(node, path) nodes[node] = cc.Sprite:create(path) end,
    create_sprite = function(node, name) nodes[node] = lookUp(name) and cc.Sprite:createWithSpriteFrameName(name) or cc.Node:create() end,
    add_child = function(node, parent) (nodes[parent] or scene):addChild(nodes[node]) end,
    remove = function(node) nodes[node]:removeFromParent() end,
    retain = function(node) nodes[node]:retain() end,
    release = function(node) nodes[node]:release() end,
    set_sprite = function(node, name) return lookUp(name) and nodes[node]:setSpriteFrame(lookUp(name)) end,
    set_visible = function(node, visible) nodes[node]:setVisible(visible == "true") end,
    remove_plist = function(_, path) frames:removeSpriteFramesFromFile(path) end,
    remove_sprite_frame = function(_, name) frames:removeSpriteFrameByName(name) end,
    remove_texture = function(_, path) textures:removeTextureForKey(path) end,
    remove_unused_frames = function() frames:removeUnusedSpriteFrames() end,
    remove_unused_textures = function() textures:removeUnusedTextures() end,
    set_budget = function(_, bytes) AtlasCollector.setBudget(tonumber(bytes)) end,
    ["end"] = function() end
}
for _, op in ipairs({"preload", "unload", "protect", "unprotect"}) do
    ops[op] = function(_, path) AtlasCollector[op](path) end
end

function ops.replace_scene()
    scene = cc.Scene:create()
    director:replaceScene(scene)
end

if trace then require("AtlasRecorder").start({path = trace}) end
AtlasCollector.start({
    idle = tonumber(idle), interval = tonumber(interval), budget = tonumber(budget), keepUndrawn = keepUndrawn == "true",
    onEvent = function(e) say(e.what, e.frame, e.texture, e.bytes, e.lastUsed) end
})
director:runWithScene(scene)

local rows, row = engine.readTable(events), 1
local function update()
    while rows[row] and tonumber(rows[row][1]) == director:getTotalFrames() do
        ops[rows[row][2]](rows[row][3], rows[row][4])
        row = row + 1
    end
end
director:getEventDispatcher():addEventListenerWithFixedPriority(cc.EventListenerCustom:create("director_after_update", update), 1)

for _ = 0, tonumber(rows[#rows][1]) do engine.runFrame() end
if trace then require("AtlasRecorder").stop() end
engine.runFrame() -- a frame's collection runs as the next begins
local stats = AtlasCollector.stats()
assert(stats.bytes == engine.gpuBytes(), "the collector's bytes are not the GPU's")
say("bytes", stats.peakBytes, stats.bytes)
