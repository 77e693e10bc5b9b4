-- A small game on the demo's art, for a 480x320 screen. It only loads, and never removes anything.
-- It returns the function that plays one frame, and its length.
local mark = ...
local director, frames = cc.Director:getInstance(), cc.SpriteFrameCache:getInstance()
local FROM_PLIST, ONE, SRC_ALPHA, RGBA8888, RGBA4444 = 1, 1, 0x302, 2, 8

local function put(parent, node, x, y, z)
    node:setPosition(x, y)
    parent:addChild(node, z or 0)
    return node
end

local function sprite(name) return cc.Sprite:createWithSpriteFrameName(name) end
local function forever(action) return cc.RepeatForever:create(action) end

local function animation(pattern, count)
    local steps = {}
    for i = 1, count do steps[i] = frames:getSpriteFrame(pattern:format(i)) end
    return cc.Animation:createWithSpriteFrames(steps, 0.1)
end

local function menuScene()
    local scene = cc.Scene:create()
    put(scene, cc.Sprite:create("res/sky.jpg"), 240, 160)
    put(scene, sprite("title.png"), 240, 230):runAction(forever(cc.RotateBy:create(20, 360)))
    put(scene, ccui.Button:create("play_normal.png", "play_pressed.png", "", FROM_PLIST), 240, 90)
    local star = put(scene, sprite("star.png"), 60, 260)
    star:setBlendFunc({src = SRC_ALPHA, dst = ONE})
    star:setSkewX(20)
    return scene
end

local hero, tree
local function levelScene()
    local scene = cc.Scene:create()
    local world = put(scene, cc.Node:create(), 0, 0)
    world:runAction(cc.MoveBy:create(10, {x = -300, y = 0}))
    for i = 0, 14 do put(world, sprite("ground.png"), 32 + 64 * i, 30) end
    for i = 0, 5 do put(world, sprite("coin_1.png"), 150 + 110 * i, 150):runAction(forever(cc.Animate:create(animation("coin_%d.png", 6)))) end
    put(scene, cc.Sprite:create("res/sky.jpg", {x = 100, y = 20, width = 480, height = 320}), 240, 160, -1)
    hero = put(scene, sprite("idle.png"), 120, 60)
    hero:runAction(forever(cc.Animate:create(animation("run_%d.png", 10))))
    tree = put(scene, sprite("tree.png"), 150, 130)
    put(scene, sprite("heart.png"), 30, 290):setColor({r = 128, g = 255, b = 128})
    local cloud = put(scene, sprite("cloud.png"), 360, 260)
    cloud:setFlippedX(true)
    cloud:setOpacity(150)
    cloud:setScale(1.5, 0.75)
    return scene
end

local function bossScene()
    frames:addSpriteFrames("res/boss.plist")
    cc.AnimationCache:getInstance():addAnimation(animation("owl_%d.png", 6), "flap")
    local scene = cc.Scene:create()
    put(scene, cc.LayerColor:create({r = 30, g = 0, b = 60, a = 255}), 0, 0)
    put(scene, sprite("owl_1.png"), 240, 160):runAction(forever(cc.Animate:create(cc.AnimationCache:getInstance():getAnimation("flap"))))
    return scene
end

local function emptyScene() return cc.Scene:create() end

local function start()
    cc.Texture2D:setDefaultAlphaPixelFormat(RGBA4444)
    frames:addSpriteFrames("res/menu.plist")
    cc.Texture2D:setDefaultAlphaPixelFormat(RGBA8888)
    frames:addSpriteFrames("res/level.plist")
    frames:addSpriteFrames("res/hero.plist")
    director:runWithScene(menuScene())
end

local function go(scene) return function() director:replaceScene(scene()) end end
local function marking(label) return function() mark(label) end end

local script = {
    [0] = start,
    [100] = marking("menu"),
    [200] = function() director:replaceScene(cc.TransitionFade:create(0.5, levelScene())) end,
    [300] = marking("level"),
    [350] = function() hero:getParent():reorderChild(hero, 0) end,
    [400] = marking("hero-in-front"),
    [450] = function() tree:setGlobalZOrder(1) end,
    [500] = marking("tree-on-top"),
    [700] = go(emptyScene),
    [1000] = go(bossScene),
    [1100] = marking("boss"),
    [1200] = go(emptyScene),
    [1300] = function() cc.AnimationCache:getInstance():removeAnimation("flap") end,
    [1600] = function() director:replaceScene(cc.TransitionFade:create(0.5, menuScene())) end,
    [1700] = marking("menu-again"),
    [1800] = go(levelScene),
    [1900] = marking("level-again")
}

return function(frame)
    if script[frame] then script[frame]() end
end, 2000
