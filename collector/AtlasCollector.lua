-- AtlasCollector frees the textures that a cocos2d-x Lua game no longer uses, and brings them back on demand.
--
--     require("AtlasCollector").start{idle = 600, budget = 128 * 2^20}   -- in main.lua, before anything is loaded
--
-- An evicted texture leaves the texture cache. Its frames stay in the frame cache with the file's
-- name in place of the texture, so the engine itself loads it again for any lookup, from Lua or
-- from C++. The collector then gives it back its pixel format and its filters.
--
-- The manual is docs/add-collector.md.

-- After a hot update, games empty package.loaded and load every file again.
if cc.AtlasCollector then return cc.AtlasCollector end

local Ref = cc.Ref or cc.Object -- as axmol calls it
-- These run for every node, and looking one up in its class costs as much as calling it.
local getChildrenCount, getChildren, isVisible = cc.Node.getChildrenCount, cc.Node.getChildren, cc.Node.isVisible
local refs, isnull = Ref.getReferenceCount, tolua.isnull
local unpack = rawget(_G, "unpack") or table.unpack -- axmol has Lua 5.4
local print = rawget(_G, "release_print") or print -- print is silent in a release build

local function class()
    local methods = {}
    methods.__index = methods
    return methods
end

local function weakKeys() return setmetatable({}, {__mode = "k"}) end
local function director() return cc.Director:getInstance() end
local function textureCache() return director():getTextureCache() end
local function frameCache() return cc.SpriteFrameCache:getInstance() end
local function files() return cc.FileUtils:getInstance() end

local function baseName(path) return path:match("[^/\\]*$") end
local function stem(path) return (path:gsub("%.[^./]*$", ""):gsub("%.pvr$", "")) end
local function isPlist(path) return path:lower():sub(-6) == ".plist" end

-- cachedRefs returns the reference count of each cached texture, by path.
local function cachedRefs()
    local counts = {}
    for path, count in textureCache():getCachedTextureInfo():gmatch('"([^\n]*)" rc=(%d+)') do counts[path] = tonumber(count) end
    return counts
end

local function bytesOf(texture)
    local width, height, pixels = texture:getPixelsWide(), texture:getPixelsHigh(), 0
    if width == 0 then return 0 end
    repeat
        pixels = pixels + math.max(width, 1) * math.max(height, 1)
        width, height = math.floor(width / 2), math.floor(height / 2)
    until width + height == 0 or not texture:hasMipmaps()
    local alpha = texture.getAlphaTexture and texture:getAlphaTexture()
    return math.floor(pixels * texture:getBitsPerPixelForFormat() / 8) + (alpha and bytesOf(alpha) or 0)
end

-- Pace spreads a walk's cost: one of up to perFrame steps runs in every frame, a longer one less often.
local Pace = class()

function Pace.new(perFrame) return setmetatable({perFrame = perFrame, debt = 0}, Pace) end
function Pace:nextFrame() self.debt = math.max(self.debt - self.perFrame, 0) end
function Pace:due() return self.debt < self.perFrame end
function Pace:spend(steps) self.debt = self.debt + steps end

---- Groups ----

-- Group is a texture file with the cached frames that lie on it. It has:
--   texture    nil while it is evicted
--   frames     by name
--   cached     the game expects it in the texture cache
--   filters    the calls that set its sampling, in order
local Group = class()

function Group.new(path)
    return setmetatable({path = path, frames = {}, frameCount = 0, filters = {}, cached = true, unloadedAt = -1}, Group)
end

function Group:adopt(texture)
    self.texture, self.bytes = texture, bytesOf(texture)
    self.fromFile = not texture.getPath or texture:getPath() == self.path
    self.fileSize = self.fromFile and files():getFileSize(self.path)
end

function Group:addFrame(name, frame)
    self.frameCount = self.frameCount + (self.frames[name] and 0 or 1)
    self.frames[name] = frame
end

-- forgetRemoved lets go of the frames that have left the cache.
function Group:forgetRemoved()
    local cache = frameCache()
    for name, frame in pairs(self.frames) do
        if isnull(frame) or cache:getSpriteFrame(name) ~= frame then
            self.frames[name], self.frameCount = nil, self.frameCount - 1
            if not self.texture and not isnull(frame) then frame:release() end
        end
    end
end

-- framesHeld asks last time's frame first, since a game can stay over its budget for long.
function Group:framesHeld()
    local free = self.texture and 1 or 2 -- the collector holds an evicted frame too
    local last = self.frames[self.heldFrame]
    if last and not isnull(last) and refs(last) > free then return true end
    for name, frame in pairs(self.frames) do
        if not isnull(frame) and refs(frame) > free then
            self.heldFrame = name
            return true
        end
    end
    return false
end

function Group:textureHeld() return refs(self.texture) > self.frameCount + (self.cached and 1 or 0) end

function Group:held()
    if self:textureHeld() or self:framesHeld() then return true end
    self:forgetRemoved()
    return self:textureHeld()
end

-- canComeBack is false for a texture that the game made itself, or whose file has changed. It is
-- also false for nine-patches, whose insets only the loading of their plist gives to a texture.
function Group:canComeBack()
    if not (self.fromFile and files():isFileExist(self.path) and files():getFileSize(self.path) == self.fileSize) then return false end
    for name, frame in pairs(self.frames) do
        if name:sub(-6) == ".9.png" or frame.hasCenterRect and frame:hasCenterRect() then return false end
    end
    return true
end

local function pointAtFile(frame, path)
    local anchor = frame.hasAnchorPoint and frame:hasAnchorPoint() and frame:getAnchorPoint()
    frame:setTexture(nil)
    frame:initWithTextureFilename(path, frame:getRectInPixels(), frame:isRotated(), frame:getOffsetInPixels(), frame:getOriginalSizeInPixels())
    if anchor then frame:setAnchorPoint(anchor) end
end

-- The frames are retained so that a purge from C++ passes them over: it would load the texture of each.
function Group:evict()
    local texture = self.texture
    self.format, self.mipmaps = texture:getPixelFormat(), texture:hasMipmaps()
    self.texture, self.onScreen, self.everDrawn = nil, false, false
    for _, frame in pairs(self.frames) do
        frame:retain()
        pointAtFile(frame, self.path)
    end
    if self.cached then textureCache():removeTexture(texture) end
end

function Group:load()
    local default = cc.Texture2D:getDefaultAlphaPixelFormat()
    cc.Texture2D:setDefaultAlphaPixelFormat(self.format or default)
    local texture = textureCache():addImage(self.path)
    cc.Texture2D:setDefaultAlphaPixelFormat(default)
    return texture
end

function Group:restore(texture)
    self:forgetRemoved()
    for _, frame in pairs(self.frames) do
        frame:setTexture(texture)
        frame:release()
    end
    self.cached = true
    self:adopt(texture)
    self:restoreSampling()
end

function Group:restoreSampling()
    if self.mipmaps and not self.texture:hasMipmaps() then self.texture:generateMipmap() end
    for _, call in ipairs(self.filters) do self.texture[call.name](self.texture, unpack(call)) end
    self.bytes = bytesOf(self.texture)
end

-- restoreFormat mends a texture that C++ code loaded, in the default format.
function Group:restoreFormat()
    local image = self.format and self.format ~= self.texture:getPixelFormat() and cc.Image:new()
    if not (image and image:initWithImageFile(self.path)) then return end
    self.texture:initWithImage(image, self.format)
    self:restoreSampling()
end

-- leaveCache is the game's removal of an evicted texture. Without frames, its next load is a new one.
function Group:leaveCache()
    self.cached = false
    if self.frameCount == 0 then self.format, self.mipmaps, self.filters = nil, nil, {} end
end

---- Looking at the scene ----

-- The getters of nodes that another node holds and draws, but does not list as children.
local PARTS = {
    "getVirtualRenderer", "getRendererNormal", "getRendererClicked", "getRendererDisabled",
    "getRendererBackground", "getRendererBackgroundSelected", "getRendererBackgroundDisabled",
    "getRendererFrontCross", "getRendererFrontCrossDisabled", "getSlidBallRenderer", "getInnerContainer",
    "getSprite", "getStencil", "getInScene"
}

local kinds = {}              -- by class
local tilesets = weakKeys()   -- the textures of each fast tile map, which has no getter for them

-- methodOf passes over a Lua subclass, so that none of the game's code runs.
local function methodOf(object, name)
    local methods = getmetatable(object)
    while methods and not rawget(methods, name) do methods = getmetatable(methods) end
    return methods and rawget(methods, name)
end

local function newKind(node)
    local kind = {parts = {}, getTexture = methodOf(node, "getTexture"), isSprite = methodOf(node, "isFrameDisplayed") ~= nil}
    if methodOf(node, "setSystemFontName") then kind.getTexture = nil end -- in 3.3, asking a label may crash
    for _, getter in ipairs(PARTS) do kind.parts[#kind.parts + 1] = methodOf(node, getter) end
    kinds[getmetatable(node)] = kind
    return kind
end

-- inView is Renderer::checkVisibility.
local function inView(sprite)
    local m, size = cc.Node.getNodeToWorldTransform(sprite), cc.Node.getContentSize(sprite)
    local origin, view = director():getVisibleOrigin(), director():getVisibleSize()
    local function within(low, side, across, up, offset)
        across, up = across * size.width / 2, up * size.height / 2
        return math.abs(across + up + offset - low - side / 2) <= side / 2 + math.abs(across) + math.abs(up)
    end
    return within(origin.x, view.width, m[1], m[5], m[13]) and within(origin.y, view.height, m[2], m[6], m[14])
end

-- walk sets drawn[texture] for each texture of a visible node, and returns the steps that it took.
local function walk(node, drawn)
    if not isVisible(node) then return 1 end
    local kind, steps = kinds[getmetatable(node)] or newKind(node), 1
    local texture = kind.getTexture and kind.getTexture(node)
    if texture and not drawn[texture] then
        drawn[texture] = not kind.isSprite or inView(node)
        if not drawn[texture] then steps = 5 end
    end
    if tilesets[node] then
        for _, tiles in ipairs(tilesets[node]) do drawn[tiles] = true end
    end
    for i = 1, #kind.parts do
        local part = kind.parts[i](node)
        if part and part ~= node then steps = steps + walk(part, drawn) end
    end
    if getChildrenCount(node) == 0 then return steps end
    for _, child in ipairs(getChildren(node)) do steps = steps + walk(child, drawn) end
    return steps
end

---- The collector ----

local Collector = class()

function Collector.new()
    return setmetatable({
        first = director():getTotalFrames(),
        resident = {},              -- groups by texture
        evicted = {},               -- groups by path
        evictedFrames = weakKeys(), -- those groups by frame
        formerly = weakKeys(),      -- the path of each evicted texture, since the game may still have its Lua value
        formatUnchecked = {},       -- groups that C++ code may have loaded in another format
        known = {},                 -- the base name of every texture file so far
        frameNames = {},            -- every name and alias in a plist so far
        plists = {},                -- by full path: the names, and the texture's path
        pins = {},                  -- by full path: the game's preloads and protects
        scenePace = Pace.new(50), framePace = Pace.new(100),
        stats = {bytes = 0, peakBytes = 0, evictions = 0, reloads = 0}, uncachedBytes = 0
    }, Collector)
end

function Collector:frame() return director():getTotalFrames() - self.first end

function Collector:tell(what, group, frame)
    local listener = self.settings.onEvent
    if listener then listener({what = what, texture = group.path, bytes = group.bytes, frame = frame, lastUsed = group.lastUsed}) end
end

function Collector:measure()
    local bytes = self.uncachedBytes
    for texture, group in pairs(self.resident) do
        if isnull(texture) then self.resident[texture], self.changed = nil, true else bytes = bytes + group.bytes end
    end
    self.stats.bytes, self.stats.peakBytes = bytes, math.max(self.stats.peakBytes, bytes)
    return bytes
end

-- followCache gives each new texture a group. One that leaves the cache keeps its group while it lives.
function Collector:followCache(frame)
    local cache = textureCache()
    self:measure()
    if not self.changed and cache:getDescription() == self.description then return end
    for _, group in pairs(self.resident) do group.cached = false end
    for path in pairs(cachedRefs()) do self:addTexture(path, cache:getTextureForKey(path), frame or self:frame()) end
    self.changed, self.description = false, cache:getDescription()
    self:measure()
end

function Collector:addTexture(path, texture, frame)
    local group = self.resident[texture]
    if group then
        group.cached = true
    elseif self.evicted[path] then
        group, self.evicted[path] = self.evicted[path], nil
        for _, held in pairs(group.frames) do self.evictedFrames[held] = nil end
        group:restore(texture)
        group.lastUsed, self.resident[texture], self.formatUnchecked[group] = frame, group, true
        self.stats.reloads = self.stats.reloads + 1
        self:tell("reload", group, frame)
    else
        group = Group.new(path)
        group:adopt(texture)
        group.lastUsed, self.resident[texture], self.known[baseName(path)] = frame, group, true
    end
end

function Collector:reload(group)
    local texture = group:load()
    if not texture then return print("AtlasCollector: cannot read " .. group.path .. " again") end
    self:addTexture(group.path, texture, self:frame())
    self:restoreFormats()
    return texture
end

-- A new format changes a texture's GL name, so it waits while a RenderTexture has draw commands in the queue.
function Collector:restoreFormats()
    for group in pairs(self.targetUsedAt ~= self:frame() and self.formatUnchecked or {}) do
        if group.texture and not isnull(group.texture) then group:restoreFormat() end
        self.formatUnchecked[group] = nil
    end
    self:measure()
end

-- settle takes up what C++ code has loaded.
function Collector:settle()
    self:followCache()
    if next(self.formatUnchecked) then self:restoreFormats() end
end

-- reloadHeld finds the evicted frames that C++ code has retained without asking for their texture.
function Collector:reloadHeld()
    self:settle()
    for _, group in pairs(self.evicted) do
        self.framePace:spend(group.frameCount)
        if group:framesHeld() then self:reload(group) end
    end
end

-- useTexture is a load of a texture file: it restarts the idle time, or brings the texture back.
function Collector:useTexture(path)
    if not self.known[baseName(path)] then return end
    path = files():fullPathForFilename(path)
    local texture = self.evicted[path] and self:reload(self.evicted[path]) or textureCache():getTextureForKey(path)
    local group = self.resident[texture]
    if group then group.lastUsed = self:frame() end
    return group
end

-- Plists

function Collector:plist(path)
    if not self.plists[path] then
        local sheet, names = files():getValueMapFromFile(path), {}
        for name, frame in pairs(type(sheet.frames) == "table" and sheet.frames or {}) do
            names[#names + 1], self.frameNames[name] = name, true
            for _, alias in ipairs(frame.aliases or {}) do self.frameNames[alias] = true end
        end
        local named = type(sheet.metadata) == "table" and sheet.metadata.textureFileName
        self.plists[path] = {names = names, named = named and files():fullPathFromRelativeFile(named, path)}
    end
    return self.plists[path]
end

-- findFrames puts a plist's cached frames into their groups. The frame cache cannot be listed from Lua.
function Collector:findFrames(path)
    local plist, cache = self:plist(path), frameCache()
    for _, name in ipairs(plist.names) do
        local frame = cache:getSpriteFrame(name)
        local group = frame and not self.evictedFrames[frame] and self.resident[frame:getTexture()]
        if group and group.frames[name] ~= frame then
            group:addFrame(name, frame)
            plist.texture = group.path
        end
    end
    plist.removals = self.removals
end

-- guessFrames finds the frames of a plist that C++ code loaded, if it is named like its texture.
function Collector:guessFrames(group)
    if not group:textureHeld() or group.guessedAt == refs(group.texture) then return end
    group.guessedAt = refs(group.texture)
    local path = stem(group.path) .. ".plist"
    if files():isFileExist(path) then self:findFrames(path) end
end

function Collector:beforePlist(path)
    local plist = self.plists[files():fullPathForFilename(path)]
    if plist and plist.texture and frameCache():isSpriteFramesWithFileLoaded(path) then self:useTexture(plist.texture) end
end

function Collector:afterPlist(path)
    path = files():fullPathForFilename(path)
    if path == "" then return end
    self:settle()
    local plist = self:plist(path)
    if not plist.texture or plist.removals ~= self.removals then self:findFrames(path) end
    if plist.texture then return self:useTexture(plist.texture) end
end

-- The game's wishes

function Collector:pin(path)
    local full = files():fullPathForFilename(path)
    if full == "" then print("AtlasCollector: there is no file " .. path) end
    self.pins[full] = self.pins[full] or {}
    return self.pins[full], full
end

-- Games often pass a plist the image of the same name, whatever the plist says.
function Collector:covers(path, group)
    if not isPlist(path) then return path == group.path end
    local plist = self:plist(path)
    return group.path == plist.texture or group.path == plist.named or stem(group.path) == stem(path)
end

function Collector:pinned(group)
    for path, pin in pairs(self.pins) do
        if (pin.preloaded or pin.protected) and self:covers(path, group) then return true end
    end
    return false
end

-- Eviction

-- candidates returns the groups that may go if nothing holds them, least recently used first.
function Collector:candidates(due)
    local found = {}
    for _, group in pairs(self.resident) do
        if group.fromFile and due(group) and not self:pinned(group) then found[#found + 1] = group end
    end
    table.sort(found, function(a, b) return a.lastUsed < b.lastUsed or a.lastUsed == b.lastUsed and a.path < b.path end)
    return found
end

function Collector:evict(group, reason, frame)
    self:guessFrames(group)
    local secondCopy = not group.cached and (self.evicted[group.path] or textureCache():getTextureForKey(group.path))
    if secondCopy or group:held() or not group:canComeBack() then return end
    self.resident[group.texture], self.formerly[group.texture], self.evicted[group.path] = nil, group.path, group
    for _, held in pairs(group.frames) do self.evictedFrames[held] = group end
    group:evict()
    self.description = textureCache():getDescription()
    self.stats.bytes, self.stats.evictions = self.stats.bytes - group.bytes, self.stats.evictions + 1
    self:tell(reason, group, frame)
end

function Collector:evictAll(due, reason, frame)
    for _, group in ipairs(self:candidates(due)) do self:evict(group, reason, frame) end
end

function Collector:overBudget() return self.settings.budget > 0 and self.stats.bytes > self.settings.budget end

function Collector:collect(frame)
    local settings = self.settings
    if self.unloadedAt == frame then
        self:evictAll(function(group) return group.unloadedAt == frame end, "unload", frame)
    end
    if frame % settings.interval == 0 then
        self:evictAll(function(group)
            return frame - group.lastUsed >= settings.idle and (group.everDrawn or not settings.keepUndrawn)
        end, "idle", frame)
    end
    if not self:overBudget() then return end
    for _, group in ipairs(self:candidates(function(group) return group.lastUsed < frame end)) do
        if self:overBudget() then self:evict(group, "budget", frame) end
    end
end

function Collector:collectNow()
    self:settle()
    self:evictAll(function() return true end, "now", self:frame())
end

-- The frame loop

function Collector:walkScene()
    local drawn, scene, overlay = {}, director():getRunningScene(), director():getNotificationNode()
    self.scenePace:spend((scene and walk(scene, drawn) or 0) + (overlay and walk(overlay, drawn) or 0))
    for texture, group in pairs(self.resident) do group.onScreen, drawn[texture] = drawn[texture], nil end
    self.uncachedBytes = 0
    for texture in pairs(drawn) do self.uncachedBytes = self.uncachedBytes + (isnull(texture) and 0 or bytesOf(texture)) end
    self:measure()
end

-- noteDrawn stamps the textures on the screen. Between two walks, one whose holders change counts as well.
function Collector:noteDrawn(frame)
    local walked = self.scenePace:due()
    if walked then self:walkScene() end
    for texture, group in pairs(self.resident) do
        local count = refs(texture)
        if group.onScreen or not walked and count ~= group.lastRefs then group.lastUsed = math.max(group.lastUsed, frame) end
        group.everDrawn, group.lastRefs = group.everDrawn or group.onScreen, count
    end
end

-- startFrame collects for the frame before, whose autorelease pool has now drained.
function Collector:startFrame()
    local ended = self.started
    if ended == self:frame() then return end
    self.started = self:frame()
    self.scenePace:nextFrame()
    self.framePace:nextFrame()
    if not ended then return end
    self:followCache(ended)
    self:noteDrawn(ended)
    self:collect(ended)
end

function Collector:beforeDraw()
    self:startFrame()
    if self.framePace:due() then self:reloadHeld() else self:settle() end
end

---- The game's calls ----

local AtlasCollector = {busy = false} -- while busy, the hooks here and the recorder's only pass calls on
local current, listeners, timer

local function detach()
    for _, listener in ipairs(listeners) do director():getEventDispatcher():removeEventListener(listener) end
    director():getScheduler():unscheduleScriptEntry(timer)
    current = nil
end

-- work calls a method of the collector, if there is one. After a failure it evicts no more.
local function work(method, ...)
    if not current or AtlasCollector.busy then return end
    AtlasCollector.busy = true
    local ok, result = pcall(method, current, ...)
    AtlasCollector.busy = false
    if ok then return result end
    print("AtlasCollector: stopped evicting: " .. tostring(result))
    if current then current.collect, current.noteDrawn = function() end, function() end end
end

-- wantNames brings back whatever evicted frame or texture a call's arguments name.
function Collector:wantNames(...)
    for i = 1, select("#", ...) do
        local name = select(i, ...)
        local frame = self.frameNames[name] and frameCache():getSpriteFrame(name) or name
        if self.evictedFrames[frame] then
            self:reload(self.evictedFrames[frame])
        elseif type(frame) == "string" then
            self:useTexture(name)
        end
    end
end

function Collector:wantKey(_, path)
    local group = type(path) == "string" and self.known[baseName(path)] and self.evicted[files():fullPathForFilename(path)]
    if group and group.cached then self:reload(group) end
end

function Collector:liveTexture(texture)
    local group = self:useTexture(self.formerly[texture])
    return group and group.texture
end

-- withLiveTextures returns a call's arguments, with a live texture for each that has been evicted.
local function withLiveTextures(value, ...)
    if current and current.formerly[value] then value = work(Collector.liveTexture, value) or value end
    if select("#", ...) == 0 then return value end
    return value, withLiveTextures(...)
end

function Collector:noteFilter(name, texture, ...)
    self:followCache()
    local group = self.resident[texture]
    if not group then return end
    for i = #group.filters, 1, -1 do
        if group.filters[i].name == name then table.remove(group.filters, i) end
    end
    table.insert(group.filters, {name = name, ...})
end

-- Two of the frame cache's removals ask every frame for its texture. While they run, the evicted
-- frames have an empty one, and no holder but the cache.
function Collector:beforePurge()
    self:reloadHeld()
    local empty = cc.Texture2D:new()
    for _, group in pairs(self.evicted) do
        group:forgetRemoved()
        for _, frame in pairs(group.frames) do
            frame:setTexture(empty)
            frame:release()
        end
    end
end

function Collector:afterPurge()
    for _, group in pairs(self.evicted) do
        for _, frame in pairs(group.frames) do
            if not isnull(frame) then
                frame:retain()
                frame:setTexture(nil)
            end
        end
    end
    self:afterFrameRemoval()
end

function Collector:afterFrameRemoval() self.removals = (self.removals or 0) + 1 end

function Collector:afterTextureRemoval(removes)
    self.changed = true
    for _, group in pairs(self.evicted) do
        if removes(group) then group:leaveCache() end
    end
end

local function unused(group)
    group:forgetRemoved()
    return group.frameCount == 0
end

local function after(method, argument)
    return function(original, ...)
        local result = original(...)
        work(method, argument)
        return result
    end
end

local function before(method)
    return function(original, ...)
        work(method, ...)
        return original(withLiveTextures(...))
    end
end

local function purgingFrames(original, ...)
    local cache, texture = withLiveTextures(...)
    work(Collector.beforePurge)
    local ok, problem = pcall(original, unpack({cache, texture}, 1, select("#", ...)))
    work(Collector.afterPurge)
    if not ok then error(problem, 0) end
    return cache
end

local function usingTextures(original, ...) return original(withLiveTextures(...)) end

local function filtering(name)
    return function(original, ...)
        work(Collector.noteFilter, name, withLiveTextures(...))
        return original(withLiveTextures(...))
    end
end

local function loadingPlist(original, cache, path, ...)
    local passed = ...
    if type(path) == "string" then work(passed and Collector.wantNames or Collector.beforePlist, passed or path) end
    original(withLiveTextures(cache, path, ...))
    if type(path) == "string" then work(Collector.afterPlist, path) end
    return cache
end

local function removingKey(original, cache, path)
    local full = files():fullPathForFilename(path)
    return after(Collector.afterTextureRemoval, function(group) return group.path == full end)(original, cache, path)
end

local function removingTexture(original, cache, texture)
    local path = current.formerly[texture]
    if path then return cache:removeTextureForKey(path) end
    return after(Collector.afterTextureRemoval, function() return false end)(original, cache, texture)
end

local function purging(original, ...)
    purgingFrames(original, ...)
    work(Collector.afterTextureRemoval, unused)
end

-- A map holds the textures whose counts rise while it is made.
local function makingMap(original, ...)
    local earlier, map, textures = cachedRefs(), original(...), {}
    for path, count in pairs(cachedRefs()) do
        if count > (earlier[path] or 0) then textures[#textures + 1] = textureCache():getTextureForKey(path) end
    end
    if map then tilesets[map] = textures end
    work(Collector.settle)
    return map
end

function Collector:beforeRenderTexture()
    self:settle()
    self.targetUsedAt = self:frame()
end

local naming, settling, removing = before(Collector.wantNames), after(Collector.reloadHeld), after(Collector.afterFrameRemoval)
local widget = {["^create$"] = naming, ["^load"] = naming, ["^setBackGroundImage$"] = naming}

-- HOOKS has, for each class, patterns of its methods' names. A hook gets the method and its arguments.
local HOOKS = {
    ["cc.Director"] = {["^purgeCachedData$"] = purging},
    ["cc.TextureCache"] = {
        ["^addImage"] = before(function(self, _, path) return type(path) == "string" and self:useTexture(path) end),
        ["^getTextureForKey$"] = before(Collector.wantKey),
        ["^removeTexture$"] = removingTexture, ["^removeTextureForKey$"] = removingKey,
        ["^removeUnusedTextures$"] = after(Collector.afterTextureRemoval, unused),
        ["^removeAllTextures$"] = after(Collector.afterTextureRemoval, function() return true end)
    },
    ["cc.SpriteFrameCache"] = {
        ["^addSpriteFrames$"] = loadingPlist, ["^getSpriteFrame$"] = naming,
        ["^removeUnused"] = purgingFrames, ["^removeSpriteFramesFromTexture$"] = purgingFrames,
        ["^removeSpriteFrames$"] = removing, ["^removeSpriteFramesFromFile"] = removing, ["^removeSpriteFrameByName$"] = removing
    },
    ["cc.Texture2D"] = {
        ["^get[^D]"] = usingTextures, ["^has"] = usingTextures, ["^generateMipmap$"] = usingTextures,
        ["^setTexParameters$"] = filtering("setTexParameters"), ["^setAliasTexParameters$"] = filtering("setAliasTexParameters"),
        ["^setAntiAliasTexParameters$"] = filtering("setAntiAliasTexParameters")
    },
    ["cc.Sprite"] = {["^create"] = naming, ["^initWith"] = naming, ["^setSpriteFrame$"] = naming, ["^setTexture$"] = naming},
    ["cc.SpriteFrame"] = {["^createWithTexture$"] = usingTextures},
    ["cc.SpriteBatchNode"] = {["^create"] = naming},
    ["cc.ParticleSystem"] = {["^setTexture$"] = usingTextures},
    ["cc.RenderTexture"] = {["^begin"] = before(Collector.beforeRenderTexture)},
    ["cc.AnimationCache"] = {["^addAnimations"] = settling},
    ["cc.CSLoader"] = {["^create"] = after(Collector.settle)},
    ["cc.FastTMXTiledMap"] = {["^create"] = makingMap}, ["ccexp.TMXTiledMap"] = {["^create"] = makingMap},
    ["ccui.Button"] = widget, ["ccui.CheckBox"] = widget, ["ccui.AbstractCheckButton"] = widget, ["ccui.ImageView"] = widget,
    ["ccui.LoadingBar"] = widget, ["ccui.Slider"] = widget, ["ccui.Layout"] = widget, ["ccui.Scale9Sprite"] = {["^create"] = naming}
}

local function hookClass(front, hooks)
    local methods = rawget(front, ".isclass") and getmetatable(front) or front -- tolua++ hands out an empty front
    for name, original in pairs(methods) do
        for pattern, hook in pairs(hooks) do
            if type(original) == "function" and type(name) == "string" and name:find(pattern) then
                methods[name] = function(...)
                    if current and not AtlasCollector.busy then return hook(original, ...) end
                    return original(...)
                end
            end
        end
    end
end

-- The hooks stay in place after stop, where they only pass the call on: the game may have wrapped them in turn.
local function installHooks()
    for name, hooks in pairs(HOOKS) do
        local module, className = name:match("(.*)%.(.*)")
        hookClass((rawget(_G, module) or {})[className] or {}, hooks)
        HOOKS[name] = nil
    end
end

local function listen(event, handler)
    local listener = cc.EventListenerCustom:create(event, handler)
    director():getEventDispatcher():addEventListenerWithFixedPriority(listener, -1) -- before the game's
    table.insert(listeners, listener)
end

function Collector:releaseFrames()
    for _, group in pairs(self.evicted) do
        for _, frame in pairs(group.frames) do frame:release() end
    end
end

-- A transition silences the events, and a pause stops the scheduler, so both start a frame.
local function attach()
    current, listeners = Collector.new(), {}
    installHooks()
    listen("director_before_update", function() work(Collector.startFrame) end)
    listen("director_before_draw", function() work(Collector.beforeDraw) end)
    listen("director_after_set_next_scene", function() work(Collector.settle) end)
    listen("director_reset", function()
        work(Collector.releaseFrames)
        detach()
    end)
    timer = director():getScheduler():scheduleScriptFunc(function()
        if not director():getEventDispatcher():isEnabled() then work(Collector.beforeDraw) end
    end, 0, false)
end

---- What the game calls ----

-- A path is a plist's or a texture's. Before start and after stop, these calls do nothing.

-- load brings a plist or a texture into memory now, and restarts its idle time.
function AtlasCollector.load(path)
    if not current then return end
    if isPlist(path) then frameCache():addSpriteFrames(path) else textureCache():addImage(path) end
    work(Collector.settle)
end

-- preload loads it and keeps it until unload. Preloads are not counted.
function AtlasCollector.preload(path)
    local earlier = {}
    work(function(self)
        self:settle()
        for _, group in pairs(self.resident) do earlier[group] = true end
    end)
    AtlasCollector.load(path)
    work(function(self)
        local pin, full = self:pin(path)
        pin.preloaded = true
        for _, group in pairs(self.resident) do
            if not earlier[group] and self:covers(full, group) then pin.brought = group end
        end
    end)
end

function AtlasCollector.unload(path)
    work(function(self)
        local pin = self:pin(path)
        if pin.brought then pin.brought.unloadedAt, self.unloadedAt = self:frame(), self:frame() end
        pin.preloaded, pin.brought = false, nil
    end)
end

-- protect keeps it from the collector, loaded yet or not, until unprotect.
function AtlasCollector.protect(path) work(function(self) self:pin(path).protected = true end) end
function AtlasCollector.unprotect(path) work(function(self) self:pin(path).protected = false end) end

-- setBudget sets the ceiling in bytes; 0 is none.
function AtlasCollector.setBudget(bytes) work(function(self) self.settings.budget = bytes end) end

-- collectNow evicts everything that nothing holds. Call it on a low-memory warning.
function AtlasCollector.collectNow() work(Collector.collectNow) end

-- stats returns bytes and peakBytes, of the textures in memory, and the numbers of evictions and reloads.
function AtlasCollector.stats()
    work(Collector.followCache)
    local stats = current and current.stats or {}
    return {bytes = stats.bytes or 0, peakBytes = stats.peakBytes or 0, evictions = stats.evictions or 0, reloads = stats.reloads or 0}
end

-- hasEvicted tells the recorder that a texture is gone by the collector's doing, and not by the game's.
function AtlasCollector.hasEvicted(texture)
    local path = current and current.formerly[texture]
    return path ~= nil and (not current.evicted[path] or current.evicted[path].cached)
end

-- stop reloads all that is evicted, and leaves the game as it would be without a collector.
function AtlasCollector.stop()
    if not current then return end
    work(function(self)
        for _, group in pairs(self.evicted) do
            if not unused(group) or group.cached then self:reload(group) end
        end
    end)
    detach()
end

-- start begins collecting. A second call changes the settings, which are the flags of `atlas gc-report`:
--   idle, interval     in frames; by default 60
--   budget             in bytes; by default none
--   keepUndrawn        spare a texture that was never drawn from being evicted as idle
--   preload, protect   lists of paths
--   onEvent            is called with what, texture, bytes, frame and lastUsed for each eviction and reload
function AtlasCollector.start(settings)
    settings = settings or {}
    if not current then attach() end
    current.settings = {
        idle = settings.idle or 60, interval = math.max(settings.interval or 60, 1), budget = settings.budget or 0,
        keepUndrawn = settings.keepUndrawn, onEvent = settings.onEvent
    }
    for _, path in ipairs(settings.protect or {}) do AtlasCollector.protect(path) end
    for _, path in ipairs(settings.preload or {}) do AtlasCollector.preload(path) end
end

cc.AtlasCollector = AtlasCollector
return AtlasCollector
