-- AtlasRecorder writes a trace of a running cocos2d-x Lua game for `atlas gc-report` and `atlas preview`.
--
--     local AtlasRecorder = require("AtlasRecorder")
--     AtlasRecorder.start()              -- in main.lua, before anything is loaded
--     AtlasRecorder.mark("boss fight")   -- names a moment in reports; optional
--
-- After each frame is drawn it compares the caches and the nodes with what it saw last, and
-- writes the difference. It retains nothing and creates no node, frame or texture: a Lua value
-- is only a weak reference to an engine object. The manual (docs/record.md) lists what it
-- cannot see.

-- After a hot update, games empty package.loaded and load every file again.
if cc.AtlasRecorder then return cc.AtlasRecorder end

-- These run for every node, and looking one up in its class costs as much as calling it.
local getChildrenCount, getChildren, getParent = cc.Node.getChildrenCount, cc.Node.getChildren, cc.Node.getParent
local isVisible, isFrameDisplayed, isnull = cc.Node.isVisible, cc.Sprite.isFrameDisplayed, tolua.isnull
local getPosition, getZ = cc.Node.getPosition, cc.Node.getLocalZOrder
local format = string.format
local REF = cc.Ref and "Ref" or "Object" -- as axmol calls it
local print = rawget(_G, "release_print") or print -- print is silent in a release build

local function class()
    local methods = {}
    methods.__index = methods
    return methods
end

local function sortedKeys(map)
    local keys = {}
    for key in pairs(map) do keys[#keys + 1] = key end
    table.sort(keys)
    return keys
end

-- filter keeps, in place and in order, the items for which keep is true.
local function filter(list, keep)
    local count, kept = #list, 0
    for i = 1, count do
        local item = list[i]
        if keep(item) then
            kept = kept + 1
            list[kept] = item
        end
    end
    for i = count, kept + 1, -1 do list[i] = nil end
end

local function director() return cc.Director:getInstance() end

-- The trace shows the game as it would run without AtlasCollector.
local NO_COLLECTOR = {hasEvicted = function() return false end}
local function collector() return cc.AtlasCollector or NO_COLLECTOR end

-- cachedRefs returns the reference count of each cached texture, by key.
local function cachedRefs()
    local counts = {}
    for key, count in director():getTextureCache():getCachedTextureInfo():gmatch('"([^\n]*)" rc=(%d+)') do counts[key] = tonumber(count) end
    return counts
end

---- The trace file ----

local Trace = class()

function Trace.new(file) return setmetatable({file = file, first = director():getTotalFrames(), serial = 0}, Trace) end

-- The header waits for the first event, by when the game has set up its screen.
function Trace:writeHeader()
    local screen, scale = director():getVisibleSize(), director():getContentScaleFactor()
    local function whole(number) return math.floor(number + 0.5) end
    local size = math.min(screen.width, screen.height) * scale >= 1 and format(',"size":[%d,%d]', whole(screen.width * scale), whole(screen.height * scale))
    assert(self.file:write(format('{"trace":1,"fps":%d,"recorder":"lua"%s}\n', whole(1 / director():getAnimationInterval()), size or "")))
end

function Trace:frame() return director():getTotalFrames() - self.first end

function Trace:newId(name)
    self.serial = self.serial + 1
    return name .. "#" .. self.serial
end

local function escape(char) return format("\\u%04x", char:byte()) end

local function isUTF8(sequence)
    local lead, second = sequence:byte(1, 2)
    local pair = lead * 256 + (second or 0)
    if #sequence == 2 then return pair >= 0xC280 and pair < 0xE000 end
    if #sequence == 3 then return pair >= 0xE0A0 and pair < 0xF000 and (pair < 0xEDA0 or pair >= 0xEE00) end
    return #sequence == 4 and pair >= 0xF090 and pair < 0xF490
end

-- A name may be in GBK, or cut in mid-character, but the trace must be UTF-8.
local function escapeStray(sequence) return isUTF8(sequence) and sequence or (sequence:gsub(".", escape)) end

local function quote(text)
    return '"' .. text:gsub('[%c"\\]', escape):gsub("[\128-\255][\128-\191]*", escapeStray) .. '"'
end

-- open returns the start of an event's line. It takes keys and values in turn, and leaves out a key whose value is nil.
function Trace:open(op, ...)
    if not self.last then self:writeHeader() end
    self.last = self:frame()
    local line = format('{"frame":%d,"op":"%s"', self.last, op)
    for i = 1, select("#", ...), 2 do
        local key, value = select(i, ...)
        if type(value) == "string" then value = quote(value) end
        if value ~= nil then line = line .. ',"' .. key .. '":' .. tostring(value) end
    end
    return line
end

function Trace:event(op, ...) assert(self.file:write(self:open(op, ...), "}\n")) end

-- styled writes an event with further keys, which are JSON already.
function Trace:styled(keys, op, ...) assert(self.file:write(self:open(op, ...), keys, "}\n")) end

-- At exit the director may be gone.
function Trace:close()
    if self.last then self.file:write(format('{"frame":%d,"op":"end"}\n', self.last)) end
    self.file:close()
end

function Trace:flush() assert(self.file:flush()) end

-- By the values of Texture2D::PixelFormat, with 4.0's for Metal; and by axmol's names. A compressed
-- format has no name here: the file decides it.
local PIXEL_FORMATS = {
    "BGRA8888", "RGBA8888", "RGB888", "RGB565", "A8", "I8", "AI88", "RGBA4444", "RGB5A1", [21] = "RGB565", [22] = "RGB5A1", [23] = "RGBA4444",
    BGRA8 = "BGRA8888", RGBA8 = "RGBA8888", RGB8 = "RGB888", RGB565 = "RGB565", RGBA4 = "RGBA4444", RGB5A1 = "RGB5A1", R8 = "I8", RG8 = "AI88"
}

local function shape(texture)
    return "width", texture:getPixelsWide(), "height", texture:getPixelsHigh(),
        "pixelFormat", PIXEL_FORMATS[cc.Ref and texture:getPixelFormat() or texture:getStringForFormat()]
end

---- The caches ----

-- Caches mirrors the texture cache and the sprite frame cache as the trace has them. A page is a
-- texture that is cached, or that cached frames still lie on.
local Caches = class()

local HOLDER_INTERVAL = 30 -- frames between looks for an unseen holder, since a look asks every frame of a page

local function corner(rect) return rect.y * 65536 + rect.x end

function Caches.new(trace)
    local files = cc.FileUtils:getInstance()
    return setmetatable({
        trace = trace,
        root = files.getDefaultResourceRootPath and files:getDefaultResourceRootPath() or "",
        pages = {},    -- oldest first
        pageOf = {},   -- by texture
        frames = {},   -- by name
        names = {},    -- the frame names of each plist
        pending = {},  -- plists that may have added frames, in order: of two with one name, the first wins
        asked = {},    -- for each of those, whether the game called for it
        animations = {}, -- the names that the game gave the animation cache
        touched = false -- the game has called for a removal since the last sync
    }, Caches)
end

-- On iOS and macOS the engine knows no root, and the files lie in the application's bundle.
function Caches:relative(path)
    if self.root == "" then return path:match("%.app/Contents/Resources/(.*)") or path:match("%.app/(.*)") or path end
    return path:sub(1, #self.root) == self.root and path:sub(#self.root + 1) or path
end

-- changed is the cheap test that runs between samples.
function Caches:changed()
    return self.touched or #self.pending > 0 or director():getTextureCache():getDescription() ~= self.description
end

-- sync writes removals before loads.
function Caches:sync()
    local cache = director():getTextureCache()
    local refs, added = {}, {}
    for key, count in pairs(cachedRefs()) do
        local texture = cache:getTextureForKey(key)
        refs[texture] = count
        if not (self.pageOf[texture] and self.pageOf[texture].cached) then added[key] = texture end
    end
    for _, page in ipairs(self.pages) do
        self:followCollector(page, added)
        local now = refs[page.texture]
        if self.touched or now ~= page.refs and not page.evicted then self:removeFrames(page) end
        if now and now ~= page.refs then self:suspectPlists(page) end
        page.refs = now or 0
    end
    filter(self.pages, function(page) return refs[page.texture] or page.evicted or self:removeTexture(page) end)
    for _, key in ipairs(sortedKeys(added)) do self:loadTexture(key, added[key], refs[added[key]]) end
    for _, plist in ipairs(self.pending) do self:loadFrames(plist, self.asked[plist]) end
    self.pending, self.asked, self.touched, self.description = {}, {}, false, cache:getDescription()
end

-- A page outlasts an eviction, and takes the texture that is reloaded for it.
function Caches:followCollector(page, added)
    page.evicted = page.cached and collector().hasEvicted(page.texture)
    if not (page.evicted and added[page.key]) then return end
    self.pageOf[page.texture] = nil
    page.texture, page.evicted = added[page.key], false
    self.pageOf[page.texture], added[page.key] = page, nil
end

function Caches:removeFrames(page)
    local cache, gone = cc.SpriteFrameCache:getInstance(), {}
    filter(page.frames, function(frame)
        if not isnull(frame.object) and cache:getSpriteFrame(frame.name) == frame.object then return true end
        gone[#gone + 1], self.frames[frame.name], page.byCorner = frame.name, nil, nil
    end)
    if #gone > 0 and #page.frames == 0 and page.cached then
        return self.trace:event("remove_texture_frames", "texture", page.path)
    end
    for _, name in ipairs(gone) do self.trace:event("remove_sprite_frame", "sprite", name) end
end

-- removeTexture says whether the texture is still a page.
function Caches:removeTexture(page)
    if page.cached then
        self:letGo(page)
        self.trace:event("remove_texture", "texture", page.path)
        page.cached = false
    end
    if #page.frames == 0 then self.pageOf[page.texture] = nil end
    return #page.frames > 0
end

function Caches:loadTexture(key, texture, refs)
    local page = {
        texture = texture, key = key, path = self:relative(key), refs = refs, cached = true,
        builtIn = key:sub(1, 4) == "/cc_" or key:sub(1, 3) == "/__", frames = {}, plists = {}, nextLook = 0
    }
    self.pages[#self.pages + 1], self.pageOf[texture] = page, page
    self.trace:event("load_texture", "texture", page.path, shape(texture))
    if page.builtIn then self.trace:event("protect", "texture", page.path) end
    self:suspectPlists(page)
end

function Caches:expect(plist, asked)
    if self.asked[plist] == nil then table.insert(self.pending, plist) end
    self.asked[plist] = self.asked[plist] or asked
end

-- suspectPlists finds the plists that C++ code loaded (CSLoader, AnimationCache) by their
-- texture's name. The cache knows a plist only as it was spelled, so each tail of the path is tried.
function Caches:suspectPlists(page)
    local cache = cc.SpriteFrameCache:getInstance()
    if not cache.isSpriteFramesWithFileLoaded then return end
    local function try(plist)
        if cache:isSpriteFramesWithFileLoaded(plist) then self:expect(plist, false) end
    end
    for _, plist in ipairs(sortedKeys(page.plists)) do try(plist) end
    local tail = page.key:gsub("%.ccz$", ""):gsub("%.gz$", ""):gsub("%.%w+$", "") .. ".plist"
    while tail do
        if not page.plists[tail] then try(tail) end
        tail = tail:match("/(.*)")
    end
end

-- A load that the game asked for is written even if it added nothing: under a collector, it might.
function Caches:loadFrames(plist, asked)
    local files, cache = cc.FileUtils:getInstance(), cc.SpriteFrameCache:getInstance()
    if not self.names[plist] then
        if not files:isFileExist(plist) then return end
        self.names[plist] = sortedKeys(files:getValueMapFromFile(plist).frames or {})
    end
    local page
    for _, name in ipairs(self.names[plist]) do
        local object = not self.frames[name] and cache:getSpriteFrame(name)
        local on = object and self.pageOf[object:getTexture()]
        if on and on.cached and on == (page or on) then
            page = on
            self.frames[name] = {name = name, object = object, corner = corner(object:getRect())}
            page.frames[#page.frames + 1] = self.frames[name]
        end
    end
    for _, known in ipairs(asked and not page and self.pages or {}) do
        if known.cached and known.plists[plist] and #known.frames > 0 then page = known end
    end
    if not page then return end
    page.plists[plist], page.byCorner = true, nil
    self.trace:event("load_plist", "plist", self:relative(files:fullPathForFilename(plist)), "texture", page.path)
end

-- A load of a cached texture is written too: under a collector, it counts as a use.
function Caches:loadAgain(path)
    local key = cc.FileUtils:getInstance():fullPathForFilename(path)
    for _, page in ipairs(self.pages) do
        if page.key == key and page.cached and page.loadedAt ~= self.trace:frame() then
            page.loadedAt = self.trace:frame()
            self.trace:event("load_texture", "texture", page.path)
        end
    end
end

-- frameShown goes by the sprite's rectangle, because getSpriteFrame makes a frame for a sprite
-- that has none, and that frame would hold the texture.
function Caches.frameShown(page, sprite)
    if not page.byCorner then
        page.byCorner = {}
        for _, frame in ipairs(page.frames) do
            page.byCorner[frame.corner] = page.byCorner[frame.corner] or {}
            table.insert(page.byCorner[frame.corner], frame)
        end
    end
    local shown
    for _, frame in ipairs(page.byCorner[corner(cc.Sprite.getTextureRect(sprite))] or {}) do
        if not isnull(frame.object) and isFrameDisplayed(sprite, frame.object) then
            if frame.object:getReferenceCount() > 1 then return frame end -- of identical frames, one in use
            shown = shown or frame
        end
    end
    return shown
end

local function isHeld(page)
    if page.evicted then return false end
    if page.refs > 1 + #page.frames then return true end
    for _, frame in ipairs(page.frames) do
        if not isnull(frame.object) and frame.object:getReferenceCount() > 1 then return true end
    end
end

function Caches:isAnimated(page)
    local cache = cc.AnimationCache:getInstance()
    for name in pairs(self.animations) do
        local animation = cache:getAnimation(name)
        for _, step in ipairs(animation and animation:getFrames() or {}) do
            if step:getSpriteFrame():getTexture() == page.texture then return true end
        end
    end
end

-- findUnseenHolders stands a retained node in for whatever keeps a texture that no node shows:
-- a cached animation, a skeleton, a frame that the game retained.
function Caches:findUnseenHolders()
    local now = self.trace:frame()
    for _, page in ipairs(self.pages) do
        if page.shown or page.builtIn or not page.cached then
            page.shown, page.suspect, page.nextLook = false, true, 0 -- a gap after the last node would let a collector in
        elseif now >= page.nextLook then
            page.nextLook = now + HOLDER_INTERVAL
            if not isHeld(page) then
                self:letGo(page)
            elseif not page.suspect then -- it may be the autorelease pool
                page.suspect, page.nextLook = true, now + 1
            elseif not page.holder then
                page.holder, page.nextLook = self.trace:newId(self:isAnimated(page) and "AnimationCache" or "unseen holder"), now + 1
                self.trace:event("create", "node", page.holder, "texture", page.path)
                self.trace:event("retain", "node", page.holder)
            end
        end
    end
end

function Caches:letGo(page)
    if page.holder then self.trace:event("destroy", "node", page.holder) end
    page.holder, page.suspect = nil, false
end

---- How a node looks ----

local ONE, SRC_ALPHA, ONE_MINUS_SRC_ALPHA = 1, 0x302, 0x303
if not cc.Node.getGLProgramState then ONE, SRC_ALPHA, ONE_MINUS_SRC_ALPHA = 1, 4, 5 end -- from 4.0 on

local getBlendFunc = cc.Sprite.getBlendFunc or function() return {src = ONE, dst = ONE_MINUS_SRC_ALPHA} end -- not bound in 3.3

-- decimal is %g, but for NaN and for locales with a comma.
local COMMA = format("%.1f", 0.5) ~= "0.5"
local function decimal(number)
    local text = math.abs(number) < 1e12 and format("%.7g", number) or "0"
    return COMMA and text:gsub(",", ".") or text
end

local function list(...)
    local items = {...}
    for i = 1, #items do items[i] = decimal(items[i]) end
    return "[" .. table.concat(items, ",") .. "]"
end

-- Look is the properties of a node as the trace has them, in pixels. Each method returns the keys that have changed.
local Look = class()

function Look.new()
    return setmetatable({
        x = 0, y = 0, a = 1, b = 0, c = 0, d = 1, z = 0, custom = false, stretch = "[1,1]", globalZ = "0",
        color = '"#ffffff"', opacity = 255, flipX = false, flipY = false, blend = '"normal"', material = 0
    }, Look)
end

function Look:set(key, value)
    if self[key] == value then return "" end
    self[key] = value
    return format(',"%s":%s', key, tostring(value))
end

function Look:place(m, left, bottom, scale)
    local keys, x, y = "", (m[13] - left) * scale, (m[14] - bottom) * scale
    if x ~= self.x or y ~= self.y then
        self.x, self.y, keys = x, y, ',"position":[' .. decimal(x) .. "," .. decimal(y) .. "]"
    end
    self.turning = m[1] ~= self.a or m[2] ~= self.b or m[5] ~= self.c or m[6] ~= self.d
    if not self.turning then return keys end
    self.a, self.b, self.c, self.d = m[1], m[2], m[5], m[6]
    return keys .. ',"transform":' .. list(m[1], m[2], m[5], m[6])
end

local materials, materialCount = {}, 0

-- materialOf numbers what keeps sprites of one texture out of one batch: a shader, or a blend function of their own.
local function materialOf(sprite, texture, blend)
    local usual = blend.src == SRC_ALPHA and blend.dst == ONE or
        blend.dst == ONE_MINUS_SRC_ALPHA and blend.src == (texture:hasPremultipliedAlpha() and ONE or SRC_ALPHA)
    local shader = cc.Node.getGLProgramState and cc.Node.getGLProgramState(sprite) or "any"
    local byBlend, key = materials[shader] or {}, usual or blend.src * 65536 + blend.dst
    if not byBlend[key] then materials[shader], byBlend[key], materialCount = byBlend, materialCount, materialCount + 1 end
    return byBlend[key]
end

function Look:paint(sprite, texture)
    local tint, blend = cc.Node.getDisplayedColor(sprite), getBlendFunc(sprite)
    return self:set("color", format('"#%02x%02x%02x"', tint.r, tint.g, tint.b)) .. self:set("opacity", cc.Node.getDisplayedOpacity(sprite)) ..
        self:set("flipX", cc.Sprite.isFlippedX(sprite)) .. self:set("flipY", cc.Sprite.isFlippedY(sprite)) ..
        self:set("globalZ", decimal(cc.Node.getGlobalZOrder(sprite))) ..
        self:set("blend", blend.dst == ONE and '"additive"' or '"normal"') .. self:set("material", materialOf(sprite, texture, blend))
end

-- crop takes the sprite's frame, or nil if it has none by name. A rectangle holds until the next picture.
function Look:crop(sprite, texture, frame, scale)
    local keys, size, natural = "", cc.Node.getContentSize(sprite), frame and frame:getOriginalSize()
    if not frame then
        local whole = texture:getContentSize()
        natural = cc.Sprite.getTextureRect(sprite)
        if self.rect or self.framed or natural.x ~= 0 or natural.y ~= 0 or natural.width ~= whole.width or natural.height ~= whole.height then
            keys = self:set("rect", list(natural.x * scale, natural.y * scale, natural.width * scale, natural.height * scale))
        end
    end
    if natural.width == 0 or natural.height == 0 then return keys end
    local same = size.width == natural.width and size.height == natural.height
    return keys .. self:set("stretch", same and "[1,1]" or list(size.width / natural.width, size.height / natural.height))
end

-- viewOrigin is the point of the scene at the screen's bottom left.
local function viewOrigin()
    local origin, scene = director():getVisibleOrigin(), director():getRunningScene()
    local camera = scene and scene.getDefaultCamera and scene:getDefaultCamera()
    if not camera then return origin.x, origin.y end
    local x, y = camera:getPosition()
    if camera:getPositionZ() == 0 then return origin.x + x, origin.y + y end -- the 2D projection's stands in the corner
    local window = director():getWinSize()
    return origin.x + x - window.width / 2, origin.y + y - window.height / 2
end

---- The nodes ----

-- The getters of nodes that another node holds and draws, but does not list as children.
local PARTS = {
    "getVirtualRenderer", "getTitleRenderer", "getRendererNormal", "getRendererClicked", "getRendererDisabled",
    "getRendererBackground", "getRendererBackgroundSelected", "getRendererBackgroundDisabled",
    "getRendererFrontCross", "getRendererFrontCrossDisabled", "getSlidBallRenderer", "getInnerContainer",
    "getSprite", "getStencil", "getInScene"
}

-- The methods that mark a node, other than a sprite, as one that draws in a way of its own.
local DRAWERS = {"getBlendFunc", "getSprite", "getStencil", "getTileSet", "getInScene"}

-- A node's matrix, colour and blending are dear to ask for, so each node has its turn at every so many looks, and at marks.
local TURN_EVERY = 30

local IDENTITY = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}

local kinds = {}

-- methodOf passes over a Lua subclass, so that none of the game's code runs. It climbs the
-- engine's classes itself, because indexing one may look no further than its direct base.
local function methodOf(object, name)
    local methods = getmetatable(object)
    while methods and not rawget(methods, name) do methods = getmetatable(methods) end
    return methods and rawget(methods, name)
end

local function kindOf(object)
    local typeName = tolua.type(object)
    if not kinds[typeName] then
        local kind = {
            name = typeName:match("[^.]*$"), parts = {}, getTexture = methodOf(object, "getTexture"),
            isNode = methodOf(object, "getChildrenCount") ~= nil, isSprite = methodOf(object, "isFrameDisplayed") ~= nil,
            isTransition = methodOf(object, "hideOutShowIn") ~= nil
        }
        if methodOf(object, "setSystemFontName") then kind.getTexture = nil end -- in 3.3, asking a label may crash
        for _, getter in ipairs(PARTS) do kind.parts[#kind.parts + 1] = methodOf(object, getter) end
        for _, method in ipairs(DRAWERS) do kind.drawsItself = kind.drawsItself or not kind.isSprite and methodOf(object, method) ~= nil end
        kind.isClipping, kind.getStencil = methodOf(object, "isClippingEnabled"), methodOf(object, "getStencil")
        kind.isTimer = methodOf(object, "getPercentage") ~= nil
        kinds[typeName] = kind
    end
    return kinds[typeName]
end

-- Nodes mirrors every node that the recorder has met, in the scene or out of it. Of each it keeps:
--   id                        its name in the trace, once it is there
--   holder                    its parent, or the node that draws it without being its parent
--   parent, onStage, retained its place in the trace: under a node, under the scene, or loose
--   ownsStage                 that scene stands for this node, and is not just the one that a transition leaves
--   stacked, covered          it is one of scenes; pushScene was called over it
--   texture, frame, visible   what the trace has it show
--   look, z, arrival          how it looks there; arrival breaks ties of z, and overtaken says that it must arrive again
--   mayHaveMoved              its matrix must be asked for; with mayHaveChanged, all of its look
--   page                      set if the trace has it on a texture that was cached
local Nodes = class()

function Nodes.new(trace, caches)
    return setmetatable({
        trace = trace, caches = caches,
        all = {},      -- oldest first
        watched = {},  -- by node
        scenes = {},   -- the trace's scene stack
        uncached = {}, -- textures outside the cache, each a node in the trace
        uncachedOf = {},
        held = {},     -- in this look: those with a holder, each holder's in the order of drawing
        moved = {},    -- those of them that arrive somewhere
        unheld = {},   -- and those that may have none
        tilesets = setmetatable({}, {__mode = "k"}), -- the texture of each fast tile layer, which has no getter for it
        arrivals = 0, looks = 0
    }, Nodes)
end

function Nodes:watch(node)
    local w = self.watched[node]
    if node and not w then
        w = {node = node, kind = kindOf(node), visible = true, look = Look.new(), z = 0}
        if w.kind.isSprite then w.look.a = nil end -- until it has a transform, a trace goes by the anchor
        self.watched[node], self.all[#self.all + 1] = w, w
    end
    return w
end

-- Detaching comes before the caches, so that a purge frees what it freed in the game, and
-- before attaching, so that no step makes a cycle.
function Nodes:sample()
    self.looks, self.scale = self.looks + 1, director():getContentScaleFactor()
    self:discover()
    local all, sceneOps = self.all, self:followScene()
    for _, list in ipairs({self.unheld, self.moved}) do
        for _, w in ipairs(list) do self:detach(w, #sceneOps > 0) end
    end
    if self.anyDead then self:forgetDead() end
    for _, op in ipairs(sceneOps) do self.trace:event(op) end
    self.caches:sync()
    for i = 1, #all do self:show(all[i]) end
    for _, w in ipairs(self.unheld) do
        if not (w.holder or w.dead) then self:attach(w, 0) end
    end
    for i, w in ipairs(self.held) do self:attach(w, i) end
    self:placeUncached()
    self.caches:findUnseenHolders()
end

function Nodes:anyDying()
    for _, w in ipairs(self.all) do
        if not isnull(w.node) and cc[REF].getReferenceCount(w.node) == 0 then return true end
    end
end

function Nodes:discover()
    self:watch(director():getRunningScene())
    self:watch(director():getNotificationNode())
    for _, w in ipairs(self.all) do w.holder = nil end
    self.held, self.moved, self.unheld, self.anyDead = {}, {}, {}, false
    for _, w in ipairs(self.all) do -- the list grows meanwhile
        if not w.holder then w.dead, self.unheld[#self.unheld + 1] = isnull(w.node), w end
        if w.dead then self.anyDead = true else self:discoverParts(w) end
    end
    for _, w in ipairs(self.unheld) do self:discoverParent(w) end
end

-- A widget's part may have no getter, and a node that Lua retains may have a parent that it never saw.
function Nodes:discoverParent(w)
    local node = not (w.holder or w.dead) and getParent(w.node)
    if not node then return end
    local known, parent = #self.all, self:watch(node)
    while known < #self.all do
        known = known + 1
        self.unheld[#self.unheld + 1] = self.all[known]
        self:discoverParts(self.all[known])
    end
    self:adopt(parent, w.node, -1)
end

-- A widget draws its own parts on either side of itself, before its children there.
function Nodes:discoverParts(w)
    local node = w.node
    for i = 1, #w.kind.parts do
        local part = w.kind.parts[i](node)
        if part and part ~= node then self:adopt(w, part, getZ(part) < 0 and -1 or 0) end
    end
    if getChildrenCount(node) == 0 then return end
    for _, child in ipairs(getChildren(node)) do self:adopt(w, child) end
end

function Nodes:hasTurn(rank) return self.thorough or (rank + self.looks) % TURN_EVERY == 0 end

-- adopt meets a holder's nodes in the order in which they are drawn. A trace orders those of
-- equal z by their arrival, so one that is out of that order has to arrive again.
function Nodes:adopt(holder, node, z)
    local w, before = self:watch(node), self.held[#self.held]
    if w.holder then return end
    w.holder, self.held[#self.held + 1] = holder, w
    -- A child whose z has changed has most likely a new neighbour.
    local asBefore = w.parent == holder and w.before == before and not (before and before.arrivedAt == self.looks)
    if asBefore and not z and not self:hasTurn(#self.held) then return end
    self:order(w, before, z or getZ(node))
end

function Nodes:order(w, before, z)
    local arrives = w.parent ~= w.holder or w.z ~= z
    w.overtaken = not arrives and before ~= nil and before.holder == w.holder and before.z == z and before.arrival > w.arrival
    w.before, w.z = before, z
    if not (arrives or w.overtaken) then return end
    w.arrival, w.arrivedAt, w.mayHaveMoved, self.arrivals = self.arrivals, self.looks, true, self.arrivals + 1
    self.moved[#self.moved + 1] = w
end

-- followScene keeps the trace's scene stack like the director's, and returns the ops that do so.
-- A transition is no scene of its own: it plays on the stage of the scene that it leaves.
function Nodes:followScene()
    local scenes, ops, now = self.scenes, {}, self:watch(director():getRunningScene())
    if not now or now.kind.isTransition or now == scenes[#scenes] then return ops end
    local depth, level = #scenes, 1 -- where the running scene belongs
    while level <= depth and scenes[level] ~= now and scenes[level].covered and not scenes[level].dead do
        level = level + 1
    end
    for _ = level + 1, depth do ops[#ops + 1] = "pop_scene" end
    if scenes[level] ~= now and depth > 0 then ops[#ops + 1] = level > depth and "push_scene" or "replace_scene" end
    for i = depth, level, -1 do scenes[i].stacked, scenes[i] = false, nil end
    scenes[level], now.stacked, now.covered = now, true, false
    return ops
end

-- cover notes that pushScene is about to put a scene over the newest.
function Nodes:cover()
    local top = self.scenes[#self.scenes]
    if top then top.covered = true end
end

local function belongsOnStage(w)
    return not w.holder and (w.stacked or cc.Node.isRunning(w.node))
end

-- detach takes a live node from a place that it has left, and keeps it alive.
function Nodes:detach(w, sceneChanged)
    if w.dead or not (w.parent or w.onStage) then return end
    if w.onStage then
        if belongsOnStage(w) and (not sceneChanged or w.ownsStage and w.stacked) then return end
    elseif w.parent == w.holder and not w.overtaken then
        return
    end
    self.trace:event("retain", "node", w.id)
    self.trace:event("remove", "node", w.id)
    w.parent, w.onStage, w.retained, w.overtaken = nil, false, true, false
end

function Nodes:forgetDead()
    filter(self.all, function(w)
        if not w.dead then return true end
        if w.id and not (w.parent and w.parent.dead) then self.trace:event("destroy", "node", w.id) end
        self.watched[w.node] = nil
    end)
end

function Nodes:show(w)
    local node, frame, texture = w.node, w.frame, nil
    if frame and frame.askedAt ~= self.looks then frame.askedAt, frame.dead = self.looks, isnull(frame.object) end
    if frame and not frame.dead and isFrameDisplayed(node, frame.object) then
        texture = w.texture
    else
        texture = w.kind.getTexture and w.kind.getTexture(node) or self.tilesets[node]
        local page = self.caches.pageOf[texture]
        frame = page and w.kind.isSprite and #page.frames > 0 and Caches.frameShown(page, node) or nil
    end
    if not w.id or texture ~= w.texture or frame ~= w.frame then self:writePicture(w, frame, texture) end
    if w.page then w.page.shown = true end
    if texture and not (w.page and w.page.cached) then self:useUncached(w) end
    if isVisible(node) ~= w.visible then
        w.visible = not w.visible
        w.mayHaveChanged, w.mayHaveMoved = true, true
        self.trace:event("set_visible", "node", w.id, "visible", w.visible)
    end
end

-- writePicture writes what a node shows: a frame by name where the cache has it, else just the texture.
function Nodes:writePicture(w, frame, texture)
    local page = self.caches.pageOf[texture]
    local path = not frame and page and page.cached and page.path or nil
    if not w.id then
        local name = cc.Node.getName(w.node)
        w.id = self.trace:newId(name ~= "" and name or w.kind.name)
        self.trace:event("create", "node", w.id, "sprite", frame and frame.name, "texture", path)
    elseif frame then
        self.trace:event("set_sprite", "node", w.id, "sprite", frame.name)
    elseif texture == w.texture then -- a nameless part of the same texture: nothing to tell
        w.frame, w.look.framed, w.mayHaveChanged, w.mayHaveMoved = nil, true, true, true
        return
    else
        if w.page then self.trace:event("set_texture", "node", w.id) end
        if path then self.trace:event("set_texture", "node", w.id, "texture", path) end
    end
    if texture ~= w.texture then w.look.blend, w.mayHaveChanged = '"normal"', true end
    w.look.rect, w.look.framed, w.mayHaveMoved = nil, false, true
    w.frame, w.texture, w.page = frame, texture, (frame or path) and page or nil
end

function Nodes:useUncached(w)
    local entry = self.uncachedOf[w.texture]
    if not entry then
        entry = {texture = w.texture}
        self.uncachedOf[w.texture], self.uncached[#self.uncached + 1] = entry, entry
    end
    entry.user = entry.user or w
    entry.counted = entry.counted or w.page ~= nil -- it left the cache while in use, so the trace has it
end

-- placeUncached gives each texture outside the cache a node of its own, under one of its users.
function Nodes:placeUncached()
    filter(self.uncached, function(entry)
        local user, needed = entry.user, entry.user and not entry.counted and entry.texture:getPixelsWide() > 0
        entry.user, entry.counted = nil, false
        if not needed then
            if entry.id then self.trace:event("destroy", "node", entry.id) end
            self.uncachedOf[entry.texture] = nil
            return false
        end
        if not entry.id then
            entry.id = self.trace:newId("texture of " .. user.id)
            self.trace:styled(format(',"transform":[1,0,0,1],"custom":%s', tostring(not user.kind.isSprite)), "create_texture", "node", entry.id, shape(entry.texture))
            self.trace:event("retain", "node", entry.id)
        end
        if entry.parent ~= user then
            if entry.parent then self.trace:event("remove", "node", entry.id) end
            self.trace:event("add_child", "node", entry.id, "parent", user.id)
            entry.parent = user
        end
        return true
    end)
end

function Nodes:placement(w)
    local left, bottom = 0, 0
    if w.onStage then left, bottom = viewOrigin() end
    local inPlace = w.holder and w.holder.kind.isTimer -- a timer draws its sprite in its own place
    return w.look:place(inPlace and IDENTITY or cc.Node.getNodeToParentTransform(w.node), left, bottom, self.scale)
end

-- changes returns the keys of what has changed in a node's look.
function Nodes:changes(w, turn)
    local look, node, kind, thorough = w.look, w.node, w.kind, turn or w.mayHaveChanged
    local keys = self:placement(w) .. look:set("z", w.z)
    w.mayHaveChanged, w.mayHaveMoved = false, look.turning or w.onStage
    if not thorough then return keys end
    if not (kind.isSprite and w.texture) then
        return keys .. look:set("custom", kind.drawsItself or w.texture ~= nil or kind.isClipping ~= nil and kind.isClipping(node))
    end
    local isStencil = w.holder and w.holder.kind.getStencil and w.holder.kind.getStencil(w.holder.node) == node
    return keys .. look:paint(node, w.texture) .. look:set("custom", isStencil or false) ..
        (w.page and look:crop(node, w.texture, w.frame and w.frame.object, self.scale) or "")
end

-- restyle passes over a node that stands still, until its turn.
function Nodes:restyle(w, turn)
    local x, y = getPosition(w.node)
    if not (turn or w.mayHaveMoved or x ~= w.x or y ~= w.y) then return end
    w.x, w.y = x, y
    local keys = self:changes(w, turn)
    if keys == "" then return end
    w.quoted = w.quoted or ',"node":' .. quote(w.id)
    self.trace:styled(w.quoted .. keys, "set")
end

function Nodes:attach(w, rank)
    if w.parent or w.onStage then return (w.visible or w.mayHaveMoved) and self:restyle(w, self:hasTurn(rank)) end
    w.parent, w.onStage, w.ownsStage = w.holder, belongsOnStage(w), w == self.scenes[#self.scenes]
    local loose = not (w.parent or w.onStage)
    if not loose then self.trace:styled(self:changes(w, true), "add_child", "node", w.id, "parent", w.parent and w.parent.id) end
    if loose ~= (w.retained or false) then self.trace:event(loose and "retain" or "release", "node", w.id) end
    w.retained = loose
end

---- The recording ----

local Recording = class()

function Recording.new(file, every)
    local trace = Trace.new(file)
    local caches = Caches.new(trace)
    return setmetatable({
        trace = trace, caches = caches, nodes = Nodes.new(trace, caches), every = every, listeners = {}
    }, Recording)
end

function Recording:sample()
    self.nodes:sample()
    self.trace:flush()
end

-- The game's code may run inside a destructor, as a widget's sends "cleanup" to all below it.
-- Lists of children then hold freed nodes.
function Recording:sampleDuringCall()
    if self.nodes:anyDying() then self.caches:sync() else self.nodes:sample() end
end

function Recording:tick()
    local scene = director():getRunningScene()
    if self.trace:frame() % self.every == 0 or scene ~= self.scene or self.nodes.thorough or self.caches:changed() then self:sample() end
    self.scene, self.removing, self.nodes.thorough = scene, false, false
    self.trace.last = self.trace.last and self.trace:frame()
end

function Recording:mark(label)
    self:sampleDuringCall()
    self.nodes.thorough = true
    self.trace:event("mark", "label", label ~= "" and tostring(label) or "mark")
    self.trace:flush()
end

-- A sample between the loads and the removals of one frame puts them in their true order.
function Recording:beforeLoad(_, plist)
    if self.removing then self:sampleDuringCall() end
    self.removing = false
    if type(plist) == "string" then self.caches:expect(plist, true) end
end

function Recording:beforeImage(_, path)
    if type(path) == "string" and not self.removing then self.caches:loadAgain(path) end
end

function Recording:beforeAnimation(_, _, name) self.caches.animations[name or ""] = true end

function Recording:beforeAnimations(_, source)
    local sheet = type(source) == "string" and cc.FileUtils:getInstance():getValueMapFromFile(source) or source
    for name in pairs(type(sheet) == "table" and sheet.animations or {}) do self.caches.animations[name] = true end
end

-- A map's layers hold the textures whose counts rose while it was made. Which has which cannot be seen, so they take turns.
function Recording:afterMap(map, earlier)
    local textures, counts = {}, cachedRefs()
    for _, key in ipairs(sortedKeys(counts)) do
        if counts[key] > (earlier[key] or 0) then textures[#textures + 1] = director():getTextureCache():getTextureForKey(key) end
    end
    for i, layer in ipairs(#textures > 0 and getChildren(map) or {}) do self.nodes.tilesets[layer] = textures[(i - 1) % #textures + 1] end
end

function Recording:beforeRemoval()
    if not self.removing then self:sampleDuringCall() end
    self.removing, self.caches.touched = true, true
end

-- A miss is written before the call, which may be the game's last.
function Recording:beforeLookup(_, name)
    if type(name) ~= "string" or name == "" or cc.SpriteFrameCache:getInstance():getSpriteFrame(name) then return end
    self:sampleDuringCall()
    self.trace:event("create", "node", self.trace:newId("missed"), "sprite", name)
    self.trace:flush()
end

-- A node that goes straight into a pool is met only here.
function Recording:beforeRetain(object)
    if not isnull(object) and kindOf(object).isNode then self.nodes:watch(object) end
end

function Recording:beforeScene(_, scene) self:beforeRetain(scene) end

function Recording:beforePush(_, scene)
    self.nodes:cover()
    self:beforeRetain(scene)
end

local AtlasRecorder = {}
local current

local function close()
    local recording = current
    current = nil
    for _, listener in ipairs(recording.listeners) do
        if not isnull(listener) then director():getEventDispatcher():removeEventListener(listener) end
    end
    director():getScheduler():unscheduleScriptEntry(recording.timer)
    recording.trace:close()
end

-- tell calls a method of the current recording, if any. A failure ends the trace, never the game.
local function tell(method, ...)
    local shared = collector()
    if not current or shared.busy then return end
    shared.busy = true -- so that a lookup of the recorder's reloads nothing
    local ok, problem = pcall(method, current, ...)
    shared.busy = false
    if not ok then
        print("AtlasRecorder: stopped: " .. tostring(problem))
        current.trace.last = nil -- the trace has no end
        close()
    end
end

local HOOKS = {
    [REF] = {retain = Recording.beforeRetain},
    AnimationCache = {
        addAnimation = Recording.beforeAnimation, addAnimations = Recording.beforeAnimations,
        addAnimationsWithDictionary = Recording.beforeAnimations
    },
    Sprite = {createWithSpriteFrameName = Recording.beforeLookup, setSpriteFrame = Recording.beforeLookup},
    Director = {
        runWithScene = Recording.beforeScene, replaceScene = Recording.beforeScene, pushScene = Recording.beforePush,
        purgeCachedData = Recording.beforeRemoval
    },
    SpriteFrameCache = {
        addSpriteFrames = Recording.beforeLoad,
        removeSpriteFrames = Recording.beforeRemoval, removeUnusedSpriteFrames = Recording.beforeRemoval,
        removeSpriteFrameByName = Recording.beforeRemoval, removeSpriteFramesFromFile = Recording.beforeRemoval,
        removeSpriteFramesFromTexture = Recording.beforeRemoval
    },
    TextureCache = {
        addImage = Recording.beforeImage, addImageAsync = Recording.beforeImage,
        removeAllTextures = Recording.beforeRemoval, removeUnusedTextures = Recording.beforeRemoval,
        removeTexture = Recording.beforeRemoval, removeTextureForKey = Recording.beforeRemoval
    }
}

local function hookMaps(maps)
    for _, name in ipairs({"create", "createWithXML"}) do
        local original = maps[name]
        maps[name] = function(...)
            local earlier = current and cachedRefs()
            local map = original(...)
            if map then tell(Recording.afterMap, map, earlier) end
            return map
        end
    end
end

-- The hooks stay in place after stop, where they only pass the call on: the game may have wrapped them in turn.
local function installHooks()
    local maps = cc.FastTMXTiledMap or rawget(_G, "ccexp") and ccexp.TMXTiledMap
    if maps and next(HOOKS) then hookMaps(maps) end
    for className, hooks in pairs(HOOKS) do
        for name, hook in pairs(hooks) do
            local original = cc[className][name]
            cc[className][name] = original and function(...)
                tell(hook, ...)
                return original(...)
            end
        end
        HOOKS[className] = nil
    end
end

local function listen(event, handler)
    local listener = cc.EventListenerCustom:create(event, handler)
    director():getEventDispatcher():addEventListenerWithFixedPriority(listener, 2 ^ 30) -- after the game's
    table.insert(current.listeners, listener)
end

-- While no events come, as during a transition, the scheduler stands in for them.
local function listenToFrames()
    local heard = true
    listen("director_after_draw", function()
        heard = true
        tell(Recording.tick)
    end)
    current.timer = director():getScheduler():scheduleScriptFunc(function()
        if not heard then tell(Recording.tick) end
        heard = false
    end, 0, false)
end

-- stop ends the trace, as a clean exit does. A phone kills its games, so call it there.
function AtlasRecorder.stop()
    tell(function(recording) recording.trace:open("end") end)
    if current then close() end
end

-- mark names this moment in reports.
function AtlasRecorder.mark(label) tell(Recording.mark, label) end

-- start begins a trace, replacing the file. It prints why and returns false if it cannot write.
--   options.path    the trace; by default atlas-trace.jsonl in the writable folder
--   options.every   look at the nodes every so many frames, and whenever a cache or the scene changes; by default 1
function AtlasRecorder.start(options)
    AtlasRecorder.stop()
    options = options or {}
    local path = options.path or cc.FileUtils:getInstance():getWritablePath() .. "atlas-trace.jsonl"
    local file, problem = io.open(path, "wb")
    print("AtlasRecorder: " .. (file and "writing " .. path or "cannot write " .. problem))
    if not file then return false end
    current = Recording.new(file, math.max(1, math.floor(options.every or 1)))
    installHooks()
    listenToFrames()
    -- The one moment at which the old scene and the new one both exist.
    listen("director_before_set_next_scene", function() tell(Recording.sample) end)
    listen("director_reset", AtlasRecorder.stop)
    return true
end

cc.AtlasRecorder = AtlasRecorder
return AtlasRecorder
