-- The benchmarks' scene, for a 480x320 screen: 100 groups of 19 sprites from four atlases, 200 of them animated.
local frames, scene = cc.SpriteFrameCache:getInstance(), cc.Scene:create()
for _, name in ipairs({"menu", "level", "hero", "boss"}) do frames:addSpriteFrames("res/" .. name .. ".plist") end
cc.Director:getInstance():getTextureCache():addImage("res/sky.jpg") -- for a collector to evict, and then watch

local NAMES, run = {"star.png", "bush.png", "gem.png", "fireball.png"}, {}
for i = 1, 10 do run[i] = frames:getSpriteFrame("run_" .. i .. ".png") end
for g = 0, 99 do
    local group = cc.Node:create()
    group:setPosition(g % 10 * 44, math.floor(g / 10) * 30)
    scene:addChild(group)
    for i = 1, 19 do
        local sprite = cc.Sprite:createWithSpriteFrameName(NAMES[math.floor(g / 25) + 1])
        sprite:setPosition(i * 2, i)
        group:addChild(sprite)
        if i <= 2 then sprite:runAction(cc.RepeatForever:create(cc.Animate:create(cc.Animation:createWithSpriteFrames(run, 0.1)))) end
    end
end
cc.Director:getInstance():runWithScene(scene)
return scene
