-- AtlasRecorder writes a trace of a running cocos2d-x Lua game for `atlas gc-report`.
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
local format = string.format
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

---- The trace file ----

local Trace = class()

function Trace.new(file)
    assert(file:write(format('{"trace":1,"fps":%d}\n', math.floor(1 / director():getAnimationInterval() + 0.5))))
    return setmetatable({file = file, first = director():getTotalFrames(), serial = 0}, Trace)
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
    return '"' .. text:gsub('[%z\1-\31"\\]', escape):gsub("[\128-\255][\128-\191]*", escapeStray) .. '"'
end

-- event takes keys and values in turn, and leaves out a key whose value is nil.
function Trace:event(op, ...)
    local line = format('{"frame":%d,"op":"%s"', self:frame(), op)
    for i = 1, select("#", ...), 2 do
        local key, value = select(i, ...)
        if type(value) == "string" then value = quote(value) end
        if value ~= nil then line = line .. ',"' .. key .. '":' .. tostring(value) end
    end
    assert(self.file:write(line, "}\n"))
end

function Trace:flush() assert(self.file:flush()) end

-- By the values of Texture2D::PixelFormat. A compressed format has no name here: the file decides it.
local PIXEL_FORMATS = {"BGRA8888", "RGBA8888", "RGB888", "RGB565", "A8", "I8", "AI88", "RGBA4444", "RGB5A1"}

local function shape(texture)
    return "width", texture:getPixelsWide(), "height", texture:getPixelsHigh(),
        "pixelFormat", PIXEL_FORMATS[texture:getPixelFormat()]
end

---- The caches ----

-- Caches mirrors the texture cache and the sprite frame cache as the trace has them. A page is a
-- texture that is cached, or that cached frames still lie on.
local Caches = class()

local HOLDER_PATIENCE = 30 -- frames between looks for an unseen holder, since a look asks every frame of a page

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
        touched = false -- the game has called for a removal since the last sync
    }, Caches)
end

function Caches:relative(path)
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
    for key, count in cache:getCachedTextureInfo():gmatch('"([^\n]*)" rc=(%d+)') do
        local texture = cache:getTextureForKey(key)
        refs[texture] = tonumber(count)
        if not (self.pageOf[texture] and self.pageOf[texture].cached) then added[key] = texture end
    end
    for _, page in ipairs(self.pages) do
        local now = refs[page.texture]
        if self.touched or now ~= page.refs then self:removeFrames(page) end
        if now and now ~= page.refs then self:suspectPlists(page) end
        page.refs = now or 0
    end
    filter(self.pages, function(page) return refs[page.texture] or self:removeTexture(page) end)
    for _, key in ipairs(sortedKeys(added)) do self:loadTexture(key, added[key], refs[added[key]]) end
    for _, plist in ipairs(self.pending) do self:loadFrames(plist, self.asked[plist]) end
    self.pending, self.asked, self.touched, self.description = {}, {}, false, cache:getDescription()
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
    if page.refs > 1 + #page.frames then return true end
    for _, frame in ipairs(page.frames) do
        if not isnull(frame.object) and frame.object:getReferenceCount() > 1 then return true end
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
            page.nextLook = now + HOLDER_PATIENCE
            if not isHeld(page) then
                self:letGo(page)
            elseif not page.suspect then -- it may be the autorelease pool
                page.suspect, page.nextLook = true, now + 1
            elseif not page.holder then
                page.holder, page.nextLook = self.trace:newId("unseen holder"), now + 1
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

---- The nodes ----

-- The getters of nodes that another node holds and draws, but does not list as children.
local PARTS = {
    "getVirtualRenderer", "getTitleRenderer", "getRendererNormal", "getRendererClicked", "getRendererDisabled",
    "getRendererBackground", "getRendererBackgroundSelected", "getRendererBackgroundDisabled",
    "getRendererFrontCross", "getRendererFrontCrossDisabled", "getSlidBallRenderer", "getInnerContainer",
    "getSprite", "getStencil", "getInScene"
}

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
--   page                      set if the trace has it on a texture that was cached
local Nodes = class()

function Nodes.new(trace, caches)
    return setmetatable({
        trace = trace, caches = caches,
        all = {},      -- oldest first
        watched = {},  -- by node
        scenes = {},   -- the trace's scene stack
        uncached = {}, -- textures outside the cache, each a node in the trace
        uncachedOf = {}
    }, Nodes)
end

function Nodes:watch(node)
    local w = self.watched[node]
    if node and not w then
        w = {node = node, kind = kindOf(node), visible = true}
        self.watched[node], self.all[#self.all + 1] = w, w
    end
    return w
end

-- Detaching comes before the caches, so that a purge frees what it freed in the game, and
-- before attaching, so that no step makes a cycle.
function Nodes:sample()
    self:discover()
    local all, sceneOps = self.all, self:followScene()
    for i = 1, #all do self:detach(all[i], #sceneOps > 0) end
    self:bury()
    for _, op in ipairs(sceneOps) do self.trace:event(op) end
    self.caches:sync()
    for i = 1, #all do self:show(all[i]) end
    for i = 1, #all do self:attach(all[i]) end
    self:placeUncached()
    self.caches:findUnseenHolders()
end

function Nodes:anyDying()
    for _, w in ipairs(self.all) do
        if not isnull(w.node) and cc.Ref.getReferenceCount(w.node) == 0 then return true end
    end
end

function Nodes:discover()
    self:watch(director():getRunningScene())
    self:watch(director():getNotificationNode())
    for _, w in ipairs(self.all) do w.holder, w.dead = nil, isnull(w.node) end
    for _, w in ipairs(self.all) do -- the list grows meanwhile
        local node = w.node
        if not w.dead then
            for i = 1, #w.kind.parts do
                local part = w.kind.parts[i](node)
                if part and part ~= node then self:watch(part).holder = w end
            end
            if getChildrenCount(node) > 0 then
                for _, child in ipairs(getChildren(node)) do self:watch(child).holder = w end
            end
            w.holder = w.holder or self:watch(getParent(node))
        end
    end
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
    elseif w.parent == w.holder then
        return
    end
    self.trace:event("retain", "node", w.id)
    self.trace:event("remove", "node", w.id)
    w.parent, w.onStage, w.retained = nil, false, true
end

function Nodes:bury()
    filter(self.all, function(w)
        if not w.dead then return true end
        if w.id and not (w.parent and w.parent.dead) then self.trace:event("destroy", "node", w.id) end
        self.watched[w.node] = nil
    end)
end

function Nodes:show(w)
    local node, frame, texture = w.node, w.frame, nil
    if frame and not isnull(frame.object) and isFrameDisplayed(node, frame.object) then
        texture = w.texture
    else
        texture = w.kind.getTexture and w.kind.getTexture(node)
        local page = self.caches.pageOf[texture]
        frame = page and w.kind.isSprite and #page.frames > 0 and Caches.frameShown(page, node) or nil
    end
    if not w.id or texture ~= w.texture or frame ~= w.frame then self:dress(w, frame, texture) end
    if w.page then w.page.shown = true end
    if texture and not (w.page and w.page.cached) then self:useUncached(w) end
    if isVisible(node) ~= w.visible then
        w.visible = not w.visible
        self.trace:event("set_visible", "node", w.id, "visible", w.visible)
    end
end

-- dress writes what a node shows: a frame by name where the cache has it, else just the texture.
function Nodes:dress(w, frame, texture)
    local page = self.caches.pageOf[texture]
    local path = not frame and page and page.cached and page.path or nil
    if not w.id then
        local name = cc.Node.getName(w.node)
        w.id = self.trace:newId(name ~= "" and name or w.kind.name)
        self.trace:event("create", "node", w.id, "sprite", frame and frame.name, "texture", path)
    elseif frame then
        self.trace:event("set_sprite", "node", w.id, "sprite", frame.name)
    elseif texture == w.texture then -- a nameless part of the same texture: nothing to tell
        w.frame = nil
        return
    else
        if w.page then self.trace:event("set_texture", "node", w.id) end
        if path then self.trace:event("set_texture", "node", w.id, "texture", path) end
    end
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
            self.trace:event("create_texture", "node", entry.id, shape(entry.texture))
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

function Nodes:attach(w)
    if w.parent or w.onStage then return end
    w.parent, w.onStage, w.ownsStage = w.holder, belongsOnStage(w), w == self.scenes[#self.scenes]
    local loose = not (w.parent or w.onStage)
    if not loose then self.trace:event("add_child", "node", w.id, "parent", w.parent and w.parent.id) end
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
    if self.trace:frame() % self.every == 0 or scene ~= self.scene or self.caches:changed() then self:sample() end
    self.scene, self.removing = scene, false
end

function Recording:mark(label)
    self:sampleDuringCall()
    self.trace:event("mark", "label", label ~= "" and tostring(label) or "mark")
    self.trace:flush()
end

-- A sample between the loads and the removals of one frame puts them in their true order.
function Recording:beforeLoad(_, plist)
    if self.removing then self:sampleDuringCall() end
    self.removing = false
    if type(plist) == "string" then self.caches:expect(plist, true) end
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
    recording.trace.file:close()
end

-- tell calls a method of the current recording, if any. A failure ends the trace, never the game.
local function tell(method, ...)
    if not current then return end
    local ok, problem = pcall(method, current, ...)
    if not ok then
        print("AtlasRecorder: stopped: " .. tostring(problem))
        close()
    end
end

local HOOKS = {
    Ref = {retain = Recording.beforeRetain},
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
        removeAllTextures = Recording.beforeRemoval, removeUnusedTextures = Recording.beforeRemoval,
        removeTexture = Recording.beforeRemoval, removeTextureForKey = Recording.beforeRemoval
    }
}

-- The hooks stay in place after stop, where they only pass the call on: the game may have wrapped them in turn.
local function installHooks()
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

-- stop ends the trace. It is optional: the file is complete after every frame.
function AtlasRecorder.stop()
    tell(function(recording) recording.trace:event("end") end)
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
