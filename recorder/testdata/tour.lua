-- A game for the real engine only: nodes that draw other nodes without being their parent, a name
-- that is not UTF-8, and a handler that runs inside a destructor.
local mark = ...
local director, frames = cc.Director:getInstance(), cc.SpriteFrameCache:getInstance()
local scene, clipper, panel

local function add(parent, node)
    parent:addChild(node)
    return node
end

local function sprite(name) return cc.Sprite:createWithSpriteFrameName(name) end

local function build()
    for _, name in ipairs({"menu", "level", "hero"}) do frames:addSpriteFrames("res/" .. name .. ".plist") end
    scene = cc.Scene:create()
    add(scene, cc.Label:createWithSystemFont("score", "sans", 20)):setName("\205\195\215\211")
    add(scene, cc.ProgressTimer:create(sprite("tree.png"))):setPercentage(50)
    clipper = add(scene, cc.ClippingNode:create(sprite("idle.png")))
    add(clipper, cc.Sprite:create("res/sky.jpg"))

    panel = add(scene, cc.Node:create())
    add(panel, sprite("star.png"))
    add(add(panel, ccui.ScrollView:create()), sprite("title.png")):registerScriptHandler(function(event)
        if event == "cleanup" then -- sent once more by the scroll view's destructor
            frames:removeSpriteFramesFromFile("res/menu.plist")
            mark("closed")
        end
    end)
    director:runWithScene(scene)
end

local script = {
    [0] = build,
    [5] = function() mark("all shown") end,
    [10] = function() clipper:setVisible(false) end,
    [15] = function() mark("stencil hidden") end,
    [20] = function() panel:removeAllChildren() end,
    [25] = function() director:replaceScene(cc.Scene:create()) end,
    [30] = function()
        frames:removeUnusedSpriteFrames()
        director:getTextureCache():removeUnusedTextures()
    end,
    [35] = function() mark("purged") end
}

return function(frame)
    if script[frame] then script[frame]() end
end
