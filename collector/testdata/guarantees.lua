-- lua guarantees.lua ASSETS NAME runs one test of what AtlasCollector.lua promises beyond the cases.
-- Each begins with the menu's plist loaded as RGBA4444, and evicted. Without a NAME it lists them.
local assets, chosen = ...
local engine = require("standin").start(assets)
local AtlasCollector = require("AtlasCollector")
local director, frames = cc.Director:getInstance(), cc.SpriteFrameCache:getInstance()
local textures, scene = director:getTextureCache(), cc.Scene:create()
local MENU_BYTES, SKY_BYTES, LINEAR, REPEAT, FROM_PLIST = 512 * 256 * 2, 640 * 360 * 4, 0x2601, 0x2901, 1
local tests, kept = {}, nil

local function run(count)
    for _ = 1, count do engine.runFrame() end
end

local function checkMenuIsBack(sprite)
    scene:addChild(sprite)
    run(1)
    assert(sprite:getTexture():getPixelFormat() == engine.RGBA4444 and engine.wrapOf(sprite:getTexture()) == REPEAT)
    assert(engine.gpuBytes() == MENU_BYTES and AtlasCollector.stats().reloads == 1)
end

function tests.a_lookup_gets_its_format_and_filters_back()
    local star = cc.Sprite:createWithSpriteFrameName("star.png")
    assert(star:getTexture():getPixelFormat() == engine.RGBA4444)
    checkMenuIsBack(star)
end

function tests.so_does_a_lookup_by_the_engine() checkMenuIsBack(engine.createSprite("star.png")) end

function tests.a_widget_gets_its_frames()
    scene:addChild(ccui.Button:create("play_normal.png", "play_pressed.png", "", FROM_PLIST))
    assert(textures:getTextureForKey("res/menu.png"):getPixelFormat() == engine.RGBA4444)
end

function tests.a_texture_kept_in_a_variable_comes_back()
    assert(kept:getPixelsWide() == 512)
    checkMenuIsBack(cc.Sprite:createWithTexture(kept))
end

function tests.loading_the_plist_again_makes_no_second_copy()
    frames:addSpriteFrames("res/menu.plist")
    checkMenuIsBack(engine.createSprite("star.png"))
end

function tests.an_asynchronous_load_gets_the_same_texture()
    local loaded
    textures:addImageAsync("res/menu.png", function(texture) loaded = texture end)
    checkMenuIsBack(cc.Sprite:createWithTexture(loaded))
end

function tests.a_purge_reloads_nothing_and_removes_what_it_would()
    local uploads = engine.uploads
    director:purgeCachedData()
    run(2)
    assert(not frames:getSpriteFrame("star.png") and not textures:getTextureForKey("res/menu.png") and engine.uploads == uploads)
end

function tests.a_purge_by_the_engine_reloads_nothing()
    local uploads = engine.uploads
    engine.purge()
    assert(engine.uploads == uploads)
    checkMenuIsBack(engine.createSprite("star.png"))
end

function tests.removing_another_textures_frames_reloads_nothing()
    frames:removeSpriteFramesFromTexture(textures:addImage("res/sky.jpg"))
    assert(engine.gpuBytes() == SKY_BYTES)
    textures:removeTextureForKey("res/sky.jpg")
    checkMenuIsBack(engine.createSprite("star.png"))
end

function tests.a_plist_that_the_engine_loaded_is_collected()
    cc.AnimationCache:getInstance():addAnimations("res/animations.plist")
    run(10)
    assert(engine.gpuBytes() > 0)
    cc.AnimationCache:destroyInstance()
    run(2)
    assert(engine.gpuBytes() == 0)
    cc.AnimationCache:getInstance():addAnimations("res/animations.plist")
    assert(engine.gpuBytes() > 0)
end

function tests.a_visible_map_is_in_use()
    local map = ccexp.TMXTiledMap:create(engine.map or "res/sky.jpg")
    scene:addChild(map)
    run(10)
    map:removeFromParent()
    run(2)
    assert(engine.gpuBytes() == SKY_BYTES)
end

function tests.a_warning_collects_at_once()
    local star = engine.createSprite("star.png")
    textures:addImage("res/sky.jpg")
    AtlasCollector.collectNow()
    checkMenuIsBack(star)
end

function tests.stop_brings_everything_back()
    AtlasCollector.stop()
    run(10)
    assert(engine.gpuBytes() == MENU_BYTES and frames:getSpriteFrame("star.png"):getReferenceCount() == 1)
end

function tests.a_large_scene_keeps_what_it_draws()
    for _ = 1, 3000 do scene:addChild(cc.Node:create()) end
    for i = 1, 20 do
        local star = cc.Sprite:createWithSpriteFrameName("star.png")
        scene:addChild(star)
        run(1)
        star:removeFromParent()
        run(i % 3)
    end
    assert(AtlasCollector.stats().reloads == 1)
end

if not chosen then
    for name in pairs(tests) do io.write(name, "\n") end
    return
end
AtlasCollector.start({idle = 3, interval = 1})
director:runWithScene(scene)
cc.Texture2D:setDefaultAlphaPixelFormat(engine.RGBA4444)
frames:addSpriteFrames("res/menu.plist")
cc.Texture2D:setDefaultAlphaPixelFormat(engine.RGBA8888)
kept = textures:getTextureForKey("res/menu.png")
kept:setTexParameters(LINEAR, LINEAR, REPEAT, REPEAT)
run(5)
assert(engine.gpuBytes() == 0)
tests[chosen]()
