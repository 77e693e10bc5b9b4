-- A stand-in for the part of cocos2d-x 3.17.2's Lua API that the recorder, the collector and the test
-- games use: reference counts, the autorelease pool, both caches, nodes and the director's frame.
-- A test compares it with the real engine's recordings. Using a destroyed object is an error.
-- Under Lua 5.4 it has axmol's names for the base class and the pixel formats.
local ROOT, AXMOL = "/tmp/demo/", _VERSION == "Lua 5.4"
local unpack = unpack or table.unpack

cc, ccui, ccexp = {}, {}, {}
local engine = {liveObjects = 0, liveTextures = 0, createdObjects = 0, uploads = 0}
engine.RGBA8888, engine.RGBA4444 = AXMOL and 20 or 2, AXMOL and 24 or 8

---- The disk ----

local assets = {} -- plists and images, by path

function engine.readTable(path)
    local rows = {}
    for line in io.lines(path) do
        rows[#rows + 1] = {}
        for field in (line .. "\t"):gmatch("([^\t]*)\t") do table.insert(rows[#rows], field) end
    end
    return rows
end

local function describe(file, kind, _, name, ...)
    local x, y, width, height = ...
    if kind == "image" then file.width, file.height = tonumber(name), tonumber(x) end
    if kind == "sheet" then file.metadata = {textureFileName = name} end
    if kind == "needs" then table.insert(file.plists, name) end
    if kind == "animation" then file.animations[name] = {...} end
    if kind ~= "frame" then return end
    local rect = {x = tonumber(x), y = tonumber(y), width = tonumber(width), height = tonumber(height)}
    file.frames[name] = {rect = rect, aliases = {select(5, ...)}}
end

-- start reads the table of assets, which the Go package describes. From then on a global is an error, as after cc.disable_global.
function engine.start(path)
    for _, row in ipairs(engine.readTable(path)) do
        assets[row[2]] = assets[row[2]] or {frames = {}, plists = {}, animations = {}}
        describe(assets[row[2]], unpack(row))
    end
    function print(message) io.stderr:write(message, "\n") end
    setmetatable(_G, {
        __newindex = function(_, name) error("the global " .. name .. " was set") end,
        __index = function(_, name) error("the global " .. name .. " was read") end
    })
    return engine
end

---- Objects ----

local typeNames, pool = {}, {}

tolua = {
    isnull = function(object) return object == nil or rawget(object, "dead") == true end,
    type = function(object) return typeNames[getmetatable(object)] end
}

local function alive(object) return assert(not tolua.isnull(object), "a destroyed object was used") and object end

-- As in tolua++, a class's metatable is its base, and indexing a class looks no further than that.
local function index(object, key)
    local methods = getmetatable(object)
    if typeNames[object] then return rawget(methods, key) end
    if typeNames[methods] ~= "cc.Texture2D" then alive(object) end -- each method of a texture checks for itself
    while methods and rawget(methods, key) == nil do methods = getmetatable(methods) end
    return methods and rawget(methods, key)
end

-- What the game sees as a class is an empty table, whose metatable has the methods.
local function newIndex(object, key, value) rawset(rawget(object, ".isclass") and getmetatable(object) or object, key, value) end

local function class(name, base)
    local methods = setmetatable({__index = index, __newindex = newIndex}, base)
    typeNames[methods] = name
    local module, short = name:match("(.*)%.(.*)")
    _G[module][short] = setmetatable({[".isclass"] = true}, methods)
    return methods
end

local function new(methods, object)
    object.refs = 1
    engine.liveObjects, engine.createdObjects = engine.liveObjects + 1, engine.createdObjects + 1
    return setmetatable(object, methods)
end

local function autorelease(object)
    pool[#pool + 1] = object
    return object
end

-- The engine's own references do not pass through the bindings.
local function retain(object)
    if object then alive(object).refs = object.refs + 1 end
    return object
end

local function release(object)
    if not object then return end
    alive(object).refs = object.refs - 1
    if object.refs > 0 then return end
    engine.liveObjects = engine.liveObjects - 1
    object:destroy()
    object.dead = true
end

local function releaseAll(list)
    for _, object in ipairs(list) do release(object) end
end

local function removeFrom(list, item)
    for i = #list, 1, -1 do
        if list[i] == item then table.remove(list, i) end
    end
end

local function getters(methods, fields)
    for name, field in pairs(fields) do
        methods[name] = function(object) return alive(object)[field] end
    end
end

local function constants(methods, values)
    for name, value in pairs(values) do
        methods[name] = function(object) return alive(object) and value end
    end
end

local function replace(object, field, value)
    retain(value)
    release(object[field])
    object[field] = value
end

local function singleton(methods, instance)
    instance.refs = 1
    function methods.getInstance() return instance end
    return setmetatable(instance, methods)
end

local Ref = class(AXMOL and "cc.Object" or "cc.Ref")
Ref.retain, Ref.release = retain, release
getters(Ref, {getReferenceCount = "refs"})
function Ref.destroy() end

---- Files and textures ----

local files = singleton(class("cc.FileUtils"), {})
local function relative(path) return (path:gsub("^" .. ROOT, "")) end
function files.getDefaultResourceRootPath() return ROOT end
function files.getWritablePath() return "./" end
function files.isFileExist(_, path) return assets[relative(path)] ~= nil end
function files.getValueMapFromFile(_, path) return assets[relative(path)] end
function files.getFileSize() return 1 end
function files.fullPathFromRelativeFile(_, name, file) return file:match("^.*/") .. name end
function files.fullPathForFilename(_, path) return path:sub(1, 1) == "/" and path or assets[path] and ROOT .. path or "" end

local Image = class("cc.Image", Ref)
function Image.new() return autorelease(new(Image, {})) end
function Image:initWithImageFile(path) return assets[relative(path)] ~= nil end

local Texture = class("cc.Texture2D", Ref)
local lastTextureId, defaultFormat, liveTextures = 0, engine.RGBA8888, {}
getters(Texture, {getPixelsWide = "width", getPixelsHigh = "height", getPixelFormat = "format", getPath = "path", hasMipmaps = "mipmaps"})
constants(Texture, {hasPremultipliedAlpha = true})
function Texture.getDefaultAlphaPixelFormat() return defaultFormat end
function Texture.setDefaultAlphaPixelFormat(_, format) defaultFormat = format end
function Texture:getBitsPerPixelForFormat() return alive(self).format == engine.RGBA4444 and 16 or 32 end
function Texture:getStringForFormat() return alive(self).format == engine.RGBA4444 and "RGBA4" or "RGBA8" end
function Texture:getContentSize() return {width = alive(self).width, height = self.height} end
function Texture:setTexParameters(_, _, wrap) alive(self).wrap = wrap end
function Texture:generateMipmap() alive(self).mipmaps = true end
function Texture:initWithImage(_, format) self.format, self.wrap, self.mipmaps = format, nil, false end
function Texture:destroy() engine.liveTextures, liveTextures[self] = engine.liveTextures - 1, nil end

local function newTexture(width, height, path)
    lastTextureId, engine.liveTextures = lastTextureId + 1, engine.liveTextures + 1
    local texture = new(Texture, {id = lastTextureId, width = width, height = height, format = defaultFormat, path = path or "", mipmaps = false})
    liveTextures[texture], engine.uploads = true, engine.uploads + (width > 0 and 1 or 0)
    return texture
end

function Texture.new() return autorelease(newTexture(0, 0)) end
function engine.wrapOf(texture) return texture.wrap end

function engine.gpuBytes()
    local bytes = 0
    for texture in pairs(liveTextures) do bytes = bytes + texture.width * texture.height * (texture.format == engine.RGBA4444 and 2 or 4) end
    return bytes
end

local TextureCache = class("cc.TextureCache")
local textureCache, textures = singleton(TextureCache, {}), {}
local WHITE = "/cc_2x2_white_image"

function TextureCache.getTextureForKey(_, path) return textures[files:fullPathForFilename(path)] end

local function addImage(path)
    local key, image = files:fullPathForFilename(path), path == WHITE and {width = 2, height = 2} or assets[relative(path)]
    textures[key] = textures[key] or newTexture(image.width, image.height, path ~= WHITE and key or nil)
    return textures[key]
end

function TextureCache.addImage(_, path) return addImage(path) end
function TextureCache.addImageAsync(_, path, done) done(addImage(path)) end

local function uncache(cache, key)
    release(cache[key])
    cache[key] = nil
end

function TextureCache.removeTextureForKey(_, path) uncache(textures, files:fullPathForFilename(path)) end

function TextureCache.removeTexture(_, texture)
    if textures[alive(texture).path] == texture then uncache(textures, texture.path) end
end

function TextureCache.removeUnusedTextures()
    for key, texture in pairs(textures) do
        if texture.refs == 1 then uncache(textures, key) end
    end
end

local function textureLines()
    local lines = {}
    for key, t in pairs(textures) do
        lines[#lines + 1] = string.format('"%s" rc=%d id=%d %d x %d @ 32 bpp => %d KB\n',
            key, t.refs, t.id, t.width, t.height, math.floor(t.width * t.height / 256))
    end
    table.sort(lines)
    return lines
end

function TextureCache.getCachedTextureInfo() return table.concat(textureLines()) .. "TextureCache dumpDebugInfo\n" end
function TextureCache.getDescription() return "<TextureCache | Number of textures = " .. #textureLines() .. ">" end

---- Sprite frames and animations ----

local Frame = class("cc.SpriteFrame", Ref)
getters(Frame, {getRect = "rect", getRectInPixels = "rect", getOriginalSize = "rect", getOriginalSizeInPixels = "rect"})
constants(Frame, {isRotated = false, getOffsetInPixels = {x = 0, y = 0}})
function Frame:destroy() release(self.texture) end
function Frame:setTexture(texture) replace(alive(self), "texture", texture) end
function Frame:initWithTextureFilename(path) self.texture, self.file = nil, path end -- it releases nothing

local function textureOf(frame) return alive(frame).texture or addImage(frame.file) end
Frame.getTexture = textureOf

local FrameCache = class("cc.SpriteFrameCache")
local frames, aliases, plistOf, complete = {}, {}, {}, {}
singleton(FrameCache, {})

local function addFrames(plist)
    if complete[plist] then return end
    local sheet = assets[relative(plist)]
    local texture = addImage(files:fullPathFromRelativeFile(sheet.metadata.textureFileName, plist))
    for name, frame in pairs(sheet.frames) do
        if not frames[name] then
            frames[name] = retain(autorelease(new(Frame, {texture = retain(texture), rect = frame.rect})))
            plistOf[name] = plist
            for _, alias in ipairs(frame.aliases) do aliases[alias] = name end
        end
    end
    complete[plist] = true
end

local function removeFrame(name)
    if not frames[name] then return end
    complete[plistOf[name]] = nil
    uncache(frames, name)
end

function FrameCache.addSpriteFrames(_, plist) addFrames(plist) end
function FrameCache.getSpriteFrame(_, name) return frames[name] or frames[aliases[name]] end
function FrameCache.isSpriteFramesWithFileLoaded(_, plist) return complete[plist] == true end
function FrameCache.removeSpriteFrameByName(_, name) removeFrame(name) end

function FrameCache.removeSpriteFramesFromFile(_, plist)
    for name in pairs(assets[plist].frames) do removeFrame(name) end
end

-- As in the engine, these two ask frames for their textures.
local function removeUnusedFrames()
    for name, frame in pairs(frames) do
        if frame.refs == 1 and textureOf(frame) then removeFrame(name) end
    end
end
FrameCache.removeUnusedSpriteFrames = removeUnusedFrames

function FrameCache.removeSpriteFramesFromTexture(_, texture)
    for name, frame in pairs(frames) do
        if textureOf(frame) == texture then removeFrame(name) end
    end
end

-- purge is a call from C++, which no hook sees.
local removeUnusedTextures = TextureCache.removeUnusedTextures
function engine.purge()
    removeUnusedFrames()
    removeUnusedTextures()
end

local Animation = class("cc.Animation", Ref)
function Animation:destroy() releaseAll(self.frames) end
function Animation:getFrames()
    local steps = {}
    for i, frame in ipairs(self.frames) do steps[i] = {getSpriteFrame = function() return frame end} end
    return steps
end
function Animation.createWithSpriteFrames(_, list)
    for _, frame in ipairs(list) do retain(frame) end
    return autorelease(new(Animation, {frames = list}))
end

-- An action is its animation, which shows each frame for six of the director's.
cc.Animate = {create = function(_, animation) return animation end}
cc.RepeatForever = cc.Animate

local AnimationCache, animations = class("cc.AnimationCache"), {}
singleton(AnimationCache, {})
function AnimationCache.getAnimation(_, name) return animations[name] end
function AnimationCache.addAnimation(_, animation, name) replace(animations, name, animation) end
function AnimationCache.removeAnimation(_, name) uncache(animations, name) end

function AnimationCache.destroyInstance()
    for name in pairs(animations) do uncache(animations, name) end
end

function AnimationCache.addAnimations(_, path)
    for _, plist in ipairs(assets[path].plists) do addFrames(ROOT .. plist) end
    for name, names in pairs(assets[path].animations) do
        local list = {}
        for i, frameName in ipairs(names) do list[i] = frames[frameName] end
        animations[name] = retain(Animation:createWithSpriteFrames(list))
    end
end

---- Nodes ----

local Node = class("cc.Node", Ref)
getters(Node, {getName = "name", getParent = "parent", isVisible = "visible", isRunning = "running"})
getters(Node, {getContentSize = "rect"})
constants(Node, {getLocalZOrder = 0, getGlobalZOrder = 0, getDisplayedOpacity = 255, getDisplayedColor = {r = 255, g = 255, b = 255}})
function Node:setPosition(x, y) self.x, self.y = x, y end
function Node:getPosition() return alive(self).x or 0, self.y or 0 end
function Node:getNodeToParentTransform() return {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, alive(self).x or 0, self.y or 0, 0, 1} end
Node.getNodeToWorldTransform = Node.getNodeToParentTransform -- the games move no parent
if not AXMOL then constants(Node, {getGLProgramState = "default"}) end

local function newNode(methods)
    return autorelease(new(methods, {name = "", visible = true, running = false, children = {}, parts = {}}))
end

local function walk(node, visit)
    if visit(node) == false then return end
    for _, child in ipairs(node.parts) do walk(child, visit) end
    for _, child in ipairs(node.children) do walk(child, visit) end
end

local function setRunning(root, running)
    walk(root, function(node) node.running = running end)
end

local function cleanUp(root)
    walk(root, function(node)
        if node.handler then node.handler("cleanup") end
        uncache(node, "action")
    end)
end

local function adopt(parent, list, child)
    assert(not child.parent, "the child has a parent already")
    list[#list + 1], child.parent = retain(child), parent
    setRunning(child, parent.running)
    return child
end

function Node:create() return newNode(getmetatable(self)) end
function Node:setName(name) self.name = name end
function Node:registerScriptHandler(handler) self.handler = handler end
function Node:setVisible(visible) self.visible = visible end
function Node:getChildrenCount() return #alive(self).children end
function Node:addChild(child) adopt(self, self.children, child) end
function Node:runAction(animation) self.action, self.age = retain(animation), 0 end

function Node:getChildren()
    local children = {}
    for i, child in ipairs(alive(self).children) do children[i] = alive(child) end
    return children
end

function Node:removeFromParent()
    if not self.parent then return end
    setRunning(self, false)
    cleanUp(self)
    removeFrom(self.parent.children, self)
    self.parent = nil
    release(self)
end

function Node:destroy()
    for _, part in ipairs(self.parts) do cleanUp(part) end -- as ~ProtectedNode does
    for _, list in ipairs({self.children, self.parts}) do
        for _, child in ipairs(list) do child.parent = nil end
        releaseAll(list)
    end
    for _, field in ipairs({"action", "frame", "texture", "inScene", "outScene"}) do release(rawget(self, field)) end
end

local Sprite = class("cc.Sprite", Node)
getters(Sprite, {getTexture = "texture", getTextureRect = "rect"})
constants(Sprite, {isFlippedX = false, isFlippedY = false, getBlendFunc = {src = 1, dst = AXMOL and 5 or 0x303}})

local function showTexture(sprite, texture)
    replace(sprite, "texture", texture)
    sprite.rect = {x = 0, y = 0, width = texture.width, height = texture.height}
    return sprite
end

local function showFrame(sprite, frame)
    replace(sprite, "frame", frame)
    showTexture(sprite, textureOf(frame)).rect = frame.rect
    return sprite
end

function Sprite:setSpriteFrame(frame) showFrame(self, frame) end
function Sprite:isFrameDisplayed(frame) return alive(self).rect == alive(frame).rect and self.texture == textureOf(frame) end
function Sprite.create(_, path) return showTexture(newNode(Sprite), addImage(path or WHITE)) end
function Sprite.createWithTexture(_, texture) return showTexture(newNode(Sprite), alive(texture)) end
function Sprite.createWithSpriteFrame(_, frame) return frame and showFrame(newNode(Sprite), frame) end

-- engine.createSprite is a lookup by C++ code, such as CSLoader's, which no hook sees.
function engine.createSprite(name)
    local frame = frames[name] or frames[aliases[name]]
    return frame and showFrame(newNode(Sprite), frame)
end
function Sprite.createWithSpriteFrameName(_, name) return engine.createSprite(name) end

-- A map's file is here just its one tileset.
local Layer = class("ccexp.TMXLayer", Node)
function Layer.getTileSet() end
class("ccexp.TMXTiledMap", Node).create = function(methods, tileset)
    local map = newNode(getmetatable(methods))
    adopt(map, map.children, newNode(Layer)).texture = retain(addImage(tileset))
    return map
end

local RenderTexture = class("cc.RenderTexture", Node)
function RenderTexture:getSprite() return self.parts[1] end
function RenderTexture.create(_, width, height)
    local target = newNode(RenderTexture)
    adopt(target, target.parts, showTexture(newNode(Sprite), autorelease(newTexture(width, height))))
    return target
end

local Button = class("ccui.Button", class("ccui.Widget", Node))
function Button:getRendererNormal() return self.parts[1] end
function Button:getRendererClicked() return self.parts[2] end
function Button:getRendererDisabled() return self.parts[3] end
function Button:setHighlighted(on) self.parts[1].visible, self.parts[2].visible = not on, on end
function Button.create(_, normal, pressed)
    local button = newNode(Button)
    for i, name in ipairs({normal, pressed, ""}) do
        local part = adopt(button, button.parts, Sprite:create())
        if frames[name] then showFrame(part, frames[name]) end
        part.visible = i == 1
    end
    return button
end

local Scene = class("cc.Scene", Node)

---- The director ----

local Director = class("cc.Director")
local director, stack = singleton(Director, {frame = 0}), {}
getters(Director, {getTotalFrames = "frame", getRunningScene = "running", getNotificationNode = "overlay"})
constants(Director, {getContentScaleFactor = 1, getVisibleOrigin = {x = 0, y = 0}, getVisibleSize = {width = 480, height = 320}})
Director.purgeCachedData = engine.purge
function Director.getAnimationInterval() return 1 / 60 end
function Director.getTextureCache() return textureCache end

local function pushScene(scene) stack[#stack + 1], director.next = retain(scene), scene end

local function replaceScene(scene)
    local old = table.remove(stack)
    pushScene(scene)
    release(old)
end

function Director.runWithScene(_, scene) pushScene(scene) end
function Director.pushScene(_, scene) pushScene(scene) end
function Director.replaceScene(_, scene) replaceScene(scene) end
function Director.popScene()
    release(table.remove(stack))
    director.next = stack[#stack]
end

local Transition = class("cc.TransitionFade", Scene)
getters(Transition, {getInScene = "inScene"})
function Transition.hideOutShowIn() end
function Transition.create(_, seconds, scene)
    local transition = newNode(Transition)
    transition.inScene, transition.outScene = retain(scene), retain(director.running)
    transition.endsAt = director.frame + seconds * 60
    return transition
end

local dispatcher, listeners = {enabled = true}, {}
function Director.getEventDispatcher() return dispatcher end
function dispatcher.addEventListenerWithFixedPriority(_, listener) listeners[#listeners + 1] = listener end
function dispatcher.isEnabled() return dispatcher.enabled end
function dispatcher.removeEventListener(_, listener) removeFrom(listeners, listener) end
cc.EventListenerCustom = {create = function(_, event, call) return {event = event, call = call} end}

function engine.dispatch(event)
    for _, listener in ipairs(dispatcher.enabled and {unpack(listeners)} or {}) do
        if listener.event == event then listener.call() end
    end
end

local scheduler, timers = {}, {}
function Director.getScheduler() return scheduler end
function scheduler.unscheduleScriptEntry(_, timer) removeFrom(timers, timer) end
function scheduler.scheduleScriptFunc(_, timer)
    timers[#timers + 1] = timer
    return timer
end

local function switchScene()
    engine.dispatch("director_before_set_next_scene")
    local old, scene = director.running, director.next
    if old and old ~= scene.outScene then setRunning(old, false) end
    if old and old.outScene then setRunning(old.outScene, false) end
    setRunning(scene, true)
    if scene.inScene then setRunning(scene.inScene, true) end
    dispatcher.enabled = not scene.inScene
    director.running, director.next = retain(scene), nil
    release(old)
    engine.dispatch("director_after_set_next_scene")
end

local function animate(node)
    if not node.action then return end
    showFrame(node, node.action.frames[math.floor(node.age / 6) % #node.action.frames + 1])
    node.age = node.age + 1
end

-- runFrame returns the ids of the textures that it drew.
function engine.runFrame()
    local running = director.running
    engine.dispatch("director_before_update")
    if running then walk(running.inScene or running, animate) end
    if running and running.endsAt == director.frame then replaceScene(running.inScene) end
    for _, timer in ipairs({unpack(timers)}) do timer() end
    engine.dispatch("director_after_update")
    engine.dispatch("director_before_draw")
    if director.next then switchScene() end
    local drawn = {}
    walk(director.running.inScene or director.running, function(node)
        if node.visible and node.texture then drawn[#drawn + 1] = node.texture.id end
        return node.visible
    end)
    engine.dispatch("director_after_draw")
    director.frame = director.frame + 1
    local drained = pool
    pool = {}
    releaseAll(drained)
    return drawn
end

return engine
