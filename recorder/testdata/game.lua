-- A small game on the demo's art: three scenes, a transition, a button, animations and a node pool.
-- It returns the function that plays one frame. engine/lua.* is what cocos2d-x made of it.
local mark = ...
local director, frames = cc.Director:getInstance(), cc.SpriteFrameCache:getInstance()
local textures = director:getTextureCache()
local FROM_PLIST = 1

local function add(parent, node, name)
    node:setName(name)
    parent:addChild(node)
    return node
end

local function loop(animation) return cc.RepeatForever:create(cc.Animate:create(animation)) end

local function purge()
    frames:removeUnusedSpriteFrames()
    textures:removeUnusedTextures()
end

local button
local function menuScene()
    frames:addSpriteFrames("res/menu.plist")
    local scene = cc.Scene:create()
    add(scene, cc.Sprite:create("res/sky.jpg"), "sky")
    add(scene, cc.Sprite:createWithSpriteFrameName("title.png"), "title")
    button = add(scene, ccui.Button:create("play_normal.png", "play_pressed.png", "", FROM_PLIST), "play")
    return scene
end

local level, pool = nil, {}
local function levelScene()
    frames:addSpriteFrames("res/level.plist")
    frames:addSpriteFrames("res/hero.plist")
    level = cc.Scene:create()
    add(level, cc.Sprite:create("res/sky.jpg"), "sky")
    local run = {}
    for i = 1, 10 do run[i] = frames:getSpriteFrame("run_" .. i .. ".png") end
    local hero = add(level, cc.Sprite:createWithSpriteFrameName("兔子.png"), 'hero "兔子"\\\n')
    hero:runAction(loop(cc.Animation:createWithSpriteFrames(run, 0.1)))
    for i = 1, 4 do
        pool[i] = cc.Sprite:createWithSpriteFrameName("coin_" .. i .. ".png")
        pool[i]:setName("coin")
        pool[i]:retain()
    end
    return level
end

local function bossScene()
    cc.AnimationCache:getInstance():addAnimations("res/animations.plist") -- C++ loads the plists
    local scene = cc.Scene:create()
    local owl = add(scene, cc.Sprite:createWithSpriteFrameName("owl_1.png"), "owl")
    owl:runAction(loop(cc.AnimationCache:getInstance():getAnimation("flap")))
    return scene
end

local script = {
    [0] = function() director:runWithScene(menuScene()) end,
    [10] = function() mark("menu") end,
    [15] = function() button:setHighlighted(true) end,
    [20] = function() button:setHighlighted(false) end,
    [30] = function() director:replaceScene(cc.TransitionFade:create(0.25, levelScene())) end,
    [60] = function() level:addChild(pool[1]) end,
    [70] = function() pool[1]:removeFromParent() end,
    [80] = function() mark("level") end,
    [85] = purge,
    [90] = function() mark("menu purged") end,
    [100] = function() director:pushScene(bossScene()) end,
    [120] = function() mark("boss") end,
    [150] = function() director:popScene() end,
    [160] = purge,
    [170] = function() mark("boss kept by the animation cache") end,
    [180] = function() cc.AnimationCache:destroyInstance() end,
    [185] = purge,
    [190] = function() mark("boss purged") end,
    [200] = function()
        textures:removeTextureForKey("res/sky.jpg")
        add(level, cc.Sprite:create("res/sky.jpg"), "second sky")
        add(level, cc.RenderTexture:create(64, 32), "snapshot")
    end,
    [210] = function() mark("two skies and a render target") end,
    [220] = function() director:replaceScene(menuScene()) end,
    [225] = purge,
    [230] = function() mark("level kept by the pool") end,
    [240] = function()
        for _, coin in ipairs(pool) do coin:release() end
        purge()
    end,
    [250] = function() mark("level purged") end
}

return function(frame)
    if script[frame] then script[frame]() end
end
