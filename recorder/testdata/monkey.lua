-- A game that does random things to its nodes, scenes and caches, a few in each frame.
local mark, seed = ...
local director, frames = cc.Director:getInstance(), cc.SpriteFrameCache:getInstance()
local textures = director:getTextureCache()

-- math.random differs between Lua 5.1 and LuaJIT.
local state = seed * 7919
local function random(n)
    state = state * 48271 % 2147483647
    return state % n + 1
end
local function pick(list) return list[random(#list)] end

local PLISTS = {"res/menu.plist", "res/level.plist", "res/boss.plist", "res/hero.plist"}
local IMAGES = {"res/sky.jpg", "res/menu.png", "res/level.png"}
local NAMES = {"title.png", "star.png", "tree.png", "coin_1.png", "coin_2.png", "owl_1.png", "run_1.png", "gem.png"}

local nodes, pool, depth = {}, {}, 1

local function anyNode()
    while #nodes > 0 do
        local i = random(#nodes)
        if not tolua.isnull(nodes[i]) then return nodes[i] end
        table.remove(nodes, i)
    end
end

local function place(node)
    local parent = random(2) == 1 and anyNode() or director:getRunningScene()
    local above = parent
    while above and above ~= node do above = above:getParent() end
    if not above then parent:addChild(node) end
end

local function spawn(node)
    place(node)
    nodes[#nodes + 1] = node
end

local function onAnyNode(act)
    return function()
        local node = anyNode()
        if node then act(node) end
    end
end

local function spawnSprite()
    local frame = frames:getSpriteFrame(pick(NAMES))
    spawn(frame and cc.Sprite:createWithSpriteFrame(frame) or cc.Node:create())
end

local function changeScene()
    local choice = random(3)
    if choice == 1 then
        director:pushScene(cc.Scene:create())
        depth = depth + 1
    elseif choice == 2 and depth > 1 then
        director:popScene()
        depth = depth - 1
    else
        director:replaceScene(cc.Scene:create())
    end
end

local function load() frames:addSpriteFrames(pick(PLISTS)) end

local removals = {
    function() frames:removeUnusedSpriteFrames() end,
    function() frames:removeSpriteFramesFromFile(pick(PLISTS)) end,
    function() frames:removeSpriteFrameByName(pick(NAMES)) end,
    function() textures:removeUnusedTextures() end,
    function() textures:removeUnusedTextures() end,
    function() textures:removeTextureForKey(pick(IMAGES)) end
}

local acts = {
    load, load, spawnSprite, spawnSprite, spawnSprite,
    function() pick(removals)() end,
    function() spawn(cc.Sprite:create(pick(IMAGES))) end,
    function()
        local node = table.remove(pool)
        if node then node:release() end
    end,
    onAnyNode(function(node) node:removeFromParent() end),
    onAnyNode(function(node) node:setVisible(not node:isVisible()) end),
    onAnyNode(function(node)
        node:retain()
        pool[#pool + 1] = node
    end),
    onAnyNode(function(node)
        node:retain()
        node:removeFromParent()
        place(node)
        node:release()
    end),
    onAnyNode(function(node)
        local frame = frames:getSpriteFrame(pick(NAMES))
        if frame and node.setSpriteFrame then node:setSpriteFrame(frame) end
    end)
}

return function(frame)
    if frame == 0 then return director:runWithScene(cc.Scene:create()) end
    if frame % 10 == 9 then return mark("rest") end
    for _ = 1, random(4) do pick(acts)() end
    if random(15) == 1 then changeScene() end
end
