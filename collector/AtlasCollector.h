// AtlasCollector frees the textures that a cocos2d-x game no longer uses, and brings them back on demand.
//
//     #include "AtlasCollector.h"
//     AtlasCollector::start(AtlasCollector::Settings().idle(600).budget(128 * AtlasCollector::MiB));
//
// Evicting a texture frees its pixels and nothing else. The Texture2D and its frames stay in the
// engine's caches, so every lookup and every removal call works as it did. When something takes
// hold of one of them again, the pixels are read back from the file before they are drawn.
//
// Call it on the engine's thread only. The manual is docs/add-collector.md.
#pragma once

#include <algorithm>
#include <cfloat>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <typeinfo>
#include <unordered_map>
#include <vector>

#include "cocos2d.h"
#ifdef AX_VERSION
#include "2d/FontAtlas.h"
#include "renderer/backend/PixelFormatUtils.h"
#else
#include "2d/CCFontAtlas.h"
#endif

namespace AtlasCollector {

const std::int64_t MiB = 1 << 20;

// Event is an eviction or a reload.
struct Event {
    std::string what;    // "reload", or why it was evicted: "idle", "budget", "unload" or "now"
    std::string texture; // the full path
    std::int64_t bytes, frame, lastUsed;
};

struct Stats {
    std::int64_t bytes = 0, peakBytes = 0; // of the textures that have their pixels
    int evictions = 0, reloads = 0;
};

// Settings are the flags of `atlas gc-report`. Times are in frames.
class Settings {
public:
    Settings& idle(int frames) { idleFrames = frames; return *this; }
    Settings& interval(int frames) { intervalFrames = std::max(frames, 1); return *this; }
    Settings& budget(std::int64_t bytes) { budgetBytes = bytes; return *this; }
    Settings& keepUndrawn() { sparesUndrawn = true; return *this; }
    Settings& preload(const std::string& path) { preloads.push_back(path); return *this; }
    Settings& protect(const std::string& path) { protects.push_back(path); return *this; }
    Settings& onEvent(std::function<void(const Event&)> call) { listener = call; return *this; }

    int idleFrames = 60, intervalFrames = 60;
    std::int64_t budgetBytes = 0;
    bool sparesUndrawn = false;
    std::vector<std::string> preloads, protects;
    std::function<void(const Event&)> listener;
};

namespace detail {
using namespace cocos2d;

inline void report(const std::string& message) {
#ifdef AX_VERSION
    AXLOGW("AtlasCollector: {}", message);
#else
    cocos2d::log("AtlasCollector: %s", message.c_str());
#endif
}

// ---- Members that the engine has no getter for ----

#if defined(AX_VERSION)
using Ref = Object;
using TileLayer = FastTMXLayer;
using FrameMap = StringMap<SpriteFrame*>;
#else
using TileLayer = experimental::TMXLayer;
using FrameMap = Map<std::string, SpriteFrame*>;
#endif

// A derived class may take the address of a protected member.
#define ATLAS_COLLECTOR_PEEK(name, Class, member) \
    struct name : Class { \
        static auto of(Class* object) -> decltype((object->*(&name::member))) { return object->*(&name::member); } \
    }
ATLAS_COLLECTOR_PEEK(CachedTextures, TextureCache, _textures);
ATLAS_COLLECTOR_PEEK(FrameTexture, SpriteFrame, _texture);
ATLAS_COLLECTOR_PEEK(TileTexture, TileLayer, _texture);
ATLAS_COLLECTOR_PEEK(OnScreen, Sprite, _insideBounds);
ATLAS_COLLECTOR_PEEK(ProtectedChildren, ProtectedNode, _protectedChildren);
ATLAS_COLLECTOR_PEEK(TextSprite, Label, _textSprite);
ATLAS_COLLECTOR_PEEK(OutScene, TransitionScene, _outScene);
#if COCOS2D_VERSION >= 0x00040000
ATLAS_COLLECTOR_PEEK(OwnProgram, Texture2D, _programState);
#else
ATLAS_COLLECTOR_PEEK(GLName, Texture2D, _name);
#endif
#undef ATLAS_COLLECTOR_PEEK

// An explicit instantiation may name a private member ([temp.spec]).
namespace {
template <class Tag, typename Tag::Type member> struct Expose {
    friend typename Tag::Type exposed(Tag) { return member; }
};
#define ATLAS_COLLECTOR_EXPOSE(Tag, member, ...) \
    struct Tag { \
        using Type = __VA_ARGS__; \
        friend Type exposed(Tag); \
    }; \
    template struct Expose<Tag, &member>

#if defined(AX_VERSION) || COCOS2D_VERSION < 0x00031701
ATLAS_COLLECTOR_EXPOSE(Frames, SpriteFrameCache::_spriteFrames, FrameMap SpriteFrameCache::*);
inline SpriteFrameCache& frameOwner() { return *SpriteFrameCache::getInstance(); }
#else
struct FrameCache : SpriteFrameCache {
    using Index = PlistFramesCache;
    static Index& index() { return getInstance()->*(&FrameCache::_spriteFramesCache); }
};
ATLAS_COLLECTOR_EXPOSE(Frames, FrameCache::Index::_spriteFrames, FrameMap FrameCache::Index::*);
inline FrameCache::Index& frameOwner() { return FrameCache::index(); }
#endif

#if COCOS2D_VERSION >= 0x00040000
ATLAS_COLLECTOR_EXPOSE(InitProgram, Texture2D::initProgram, void (Texture2D::*)());
#else
ATLAS_COLLECTOR_EXPOSE(Convert, Texture2D::convertDataToFormat,
    Texture2D::PixelFormat (*)(const unsigned char*, ssize_t, Texture2D::PixelFormat, Texture2D::PixelFormat, unsigned char**, ssize_t*));
#endif
#undef ATLAS_COLLECTOR_EXPOSE
} // namespace

inline const FrameMap& cachedFrames() { return frameOwner().*exposed(Frames()); }
inline TextureCache* textureCache() { return Director::getInstance()->getTextureCache(); }

// ---- Pixels ----

// Pixels frees and refills the GPU's copy of one texture. The GPU's name for it stays the same,
// since a draw command that is already queued knows only that.
#if COCOS2D_VERSION < 0x00040000
class Pixels {
public:
    static bool canRefill(Texture2D*) { return true; }
    static Texture2D* alphaOf(Texture2D* texture) { return texture->getAlphaTexture(); }
    static bool lostName(Texture2D* texture) { return texture->getName() == 0; }

    void drop(Texture2D* texture) {
        if (lostName(texture)) rename(texture);
        GL::bindTexture2D(texture->getName());
        sampling_ = {parameter(GL_TEXTURE_MIN_FILTER), parameter(GL_TEXTURE_MAG_FILTER), parameter(GL_TEXTURE_WRAP_S), parameter(GL_TEXTURE_WRAP_T)};
        int side = texture->hasMipmaps() ? std::max(texture->getPixelsWide(), texture->getPixelsHigh()) : 1;
        for (int level = 0; side >> level; level++) {
            const std::uint32_t clear = 0;
            int left = level == 0;
            glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA, left, left, 0, GL_RGBA, GL_UNSIGNED_BYTE, &clear);
        }
    }

    void fill(Texture2D* texture, Image& image) {
        if (lostName(texture)) rename(texture);
        GL::bindTexture2D(texture->getName());
        glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
        if (image.getNumberOfMipmaps() > 1) {
            for (int i = 0; i < image.getNumberOfMipmaps(); i++) upload(texture, i, image.getMipmaps()[i].address, image.getMipmaps()[i].len);
            return;
        }
        unsigned char* data = image.getData();
        ssize_t length = image.getDataLen();
        if (!image.isCompressed()) exposed(Convert())(data, length, image.getRenderFormat(), texture->getPixelFormat(), &data, &length);
        upload(texture, 0, data, length);
        if (data != image.getData()) std::free(data);
        if (texture->hasMipmaps()) glGenerateMipmap(GL_TEXTURE_2D);
    }

private:
    static GLuint parameter(GLenum which) {
        GLint value = 0;
        glGetTexParameteriv(GL_TEXTURE_2D, which, &value);
        return value;
    }
    static void upload(Texture2D* texture, int level, const unsigned char* data, ssize_t length) {
        const auto& format = Texture2D::getPixelFormatInfoMap().at(texture->getPixelFormat());
        int width = std::max(texture->getPixelsWide() >> level, 1), height = std::max(texture->getPixelsHigh() >> level, 1);
        if (format.compressed) glCompressedTexImage2D(GL_TEXTURE_2D, level, format.internalFormat, width, height, 0, GLsizei(length), data);
        else glTexImage2D(GL_TEXTURE_2D, level, format.internalFormat, width, height, 0, format.format, format.type, data);
    }
    void rename(Texture2D* texture) {
        glGenTextures(1, &GLName::of(texture));
        texture->setTexParameters(sampling_);
    }

    Texture2D::TexParams sampling_ = {GL_LINEAR, GL_LINEAR, GL_CLAMP_TO_EDGE, GL_CLAMP_TO_EDGE}; // outlives a lost context
};
#else
class Pixels {
public:
#ifdef AX_VERSION
    static bool canRefill(Texture2D* texture) { return !texture->hasMipmaps() && texture->getSamplerFlags() == TextureSamplerFlag::DEFAULT; }
    static Texture2D* alphaOf(Texture2D*) { return nullptr; }
    static bool compressed(Texture2D* texture) { return backend::PixelFormatUtils::isCompressed(texture->getPixelFormat()); }
#else
    static bool canRefill(Texture2D* texture) { return !texture->hasMipmaps(); }
    static Texture2D* alphaOf(Texture2D* texture) { return texture->getAlphaTexture(); }
    static bool compressed(Texture2D* texture) { return Texture2D::getPixelFormatInfoMap().at(texture->getPixelFormat()).compressed; }
#endif
    static bool lostName(Texture2D*) { return false; }

    void drop(Texture2D* texture) {
        auto gpu = static_cast<backend::Texture2DBackend*>(texture->getBackendTexture());
        if (metal) resize(texture, 16, 16); // whole blocks in any compressed format
        else if (compressed(texture)) gpu->updateCompressedData(nullptr, 0, 0, 0, 0);
        else gpu->updateData(nullptr, 0, 0, 0);
    }

    void fill(Texture2D* texture, Image& image) {
        if (metal) resize(texture, texture->getPixelsWide(), texture->getPixelsHigh());
        texture->initWithImage(&image, texture->getPixelFormat());
    }

private:
#if defined(CC_USE_METAL) || defined(AX_USE_METAL)
    static const bool metal = true;
#else
    static const bool metal = false;
#endif

    // Metal fixes a texture's size when it is made.
    static void resize(Texture2D* texture, int width, int height) {
        backend::TextureDescriptor wanted;
        wanted.textureFormat = texture->getPixelFormat();
        wanted.width = width;
        wanted.height = height;
        wanted.samplerDescriptor.minFilter = wanted.samplerDescriptor.magFilter = backend::SamplerFilter::DONT_CARE;
        wanted.samplerDescriptor.sAddressMode = wanted.samplerDescriptor.tAddressMode = backend::SamplerAddressMode::DONT_CARE;
        texture->getBackendTexture()->updateTextureDescriptor(wanted);
    }
};
#endif

// setRecoveryFile names the file that the engine reads after a lost GL context. "" makes it read none.
inline void setRecoveryFile(Texture2D* texture, const std::string& path) {
#if (defined(CC_ENABLE_CACHE_TEXTURE_DATA) && CC_ENABLE_CACHE_TEXTURE_DATA) || (defined(AX_ENABLE_CACHE_TEXTURE_DATA) && AX_ENABLE_CACHE_TEXTURE_DATA)
    VolatileTextureMgr::addImageTexture(texture, path);
#else
    (void)texture, (void)path;
#endif
}

inline std::int64_t bytesOf(Texture2D* texture) {
    if (!texture) return 0;
    std::int64_t pixels = 0;
    for (int width = texture->getPixelsWide(), height = texture->getPixelsHigh(); width || height; width /= 2, height /= 2) {
        pixels += std::int64_t(std::max(width, 1)) * std::max(height, 1);
        if (!texture->hasMipmaps()) break;
    }
    return pixels ? pixels * texture->getBitsPerPixelForFormat() / 8 + bytesOf(Pixels::alphaOf(texture)) : 0;
}

// ---- Groups ----

// WeakTexture is the weak reference that the engine lacks; a strong one would defeat removeUnusedTextures.
// It shares an object that only the texture holds: the program that drawAtPoint uses.
class WeakTexture {
public:
    explicit WeakTexture(Texture2D* texture) : texture_(texture), token_(tokenOf(texture)) { token_->retain(); }
    WeakTexture(const WeakTexture&) = delete;
    ~WeakTexture() { token_->release(); }

    void renew() {
        token_->release();
        (token_ = tokenOf(texture_))->retain();
    }

    // get is null once the texture is destroyed. In 3.x it is also null once the engine has loaded it anew.
    Texture2D* get() const { return token_->getReferenceCount() > 1 ? texture_ : nullptr; }

private:
#if COCOS2D_VERSION >= 0x00040000
    static Ref* tokenOf(Texture2D* texture) {
        (texture->*exposed(InitProgram()))();
        return OwnProgram::of(texture);
    }
#else
    // All textures share one GLProgram, so each gets a second object for the same program.
    struct ProgramAlias : GLProgram {
        explicit ProgramAlias(GLProgram* shared) {
            _program = shared->*(&ProgramAlias::_program);
            _flags = shared->*(&ProgramAlias::_flags);
            std::copy_n(shared->*(&ProgramAlias::_builtInUniforms), int(UNIFORM_MAX), _builtInUniforms);
        }
        ~ProgramAlias() { _program = 0; }
    };
    static Ref* tokenOf(Texture2D* texture) {
        auto alias = new ProgramAlias(GLProgramCache::getInstance()->getGLProgram(GLProgram::SHADER_NAME_POSITION_TEXTURE));
        texture->setGLProgram(alias);
        alias->release();
        return alias;
    }
#endif

    Texture2D* texture_;
    Ref* token_;
};

// Group is a texture with the cached frames that lie on it.
class Group {
public:
    Group(Texture2D* texture, const std::string& key, bool fromFile) : path(key), weak_(texture), fromFile_(fromFile) {
        if (!fromFile_) return;
        fileSize_ = FileUtils::getInstance()->getFileSize(path);
        setRecoveryFile(texture, path); // the game may have reloaded an evicted texture itself
    }

    Texture2D* texture() const { return weak_.get(); }
    unsigned refs() const { return texture()->getReferenceCount(); }

    // held is as fresh as the last count of frames.
    bool held() const { return framesHeld || refs() > frames + cached; }

    // canComeBack is false for a texture that the game made itself, or whose file has changed.
    bool canComeBack() {
        FileUtils* files = FileUtils::getInstance();
        fromFile_ = fromFile_ && files->isFileExist(path) && files->getFileSize(path) == fileSize_;
        return fromFile_ && Pixels::canRefill(texture());
    }
    bool fromFile() const { return fromFile_; }

    void dropPixels() {
        color_.drop(texture());
        if (Texture2D* alpha = Pixels::alphaOf(texture())) alpha_.drop(alpha);
        setRecoveryFile(texture(), "");
        evicted = true;
    }

    void fillPixels() {
        setRecoveryFile(texture(), path);
        if (Texture2D* alpha = Pixels::alphaOf(texture())) fill(alpha_, alpha, path + TextureCache::getETC1AlphaFileSuffix());
        fill(color_, texture(), path);
        evicted = false;
    }

    const std::string path;
    std::int64_t lastUsed = 0, unloadedAt = -1;
    unsigned frames = 0, lastRefs = 0;
    bool cached = true, framesHeld = false, evicted = false, onScreen = false, everDrawn = false;

private:
    void fill(Pixels& pixels, Texture2D* into, const std::string& file) {
        Image image;
        if (!image.initWithImageFile(file)) report("cannot read " + file + " again; it stays blank");
        else if (FileUtils::getInstance()->getFileSize(path) == fileSize_ && fits(image, into)) pixels.fill(into, image);
        else replace(into, image);
    }
    // replace is for a file that an update has changed.
    void replace(Texture2D* into, Image& image) {
        into->initWithImage(&image, into->getPixelFormat());
        weak_.renew();
    }
    static bool fits(Image& image, Texture2D* into) { return image.getWidth() == into->getPixelsWide() && image.getHeight() == into->getPixelsHigh(); }

    WeakTexture weak_;
    Pixels color_, alpha_;
    bool fromFile_;
    std::int64_t fileSize_ = 0;
};

// Pin is the game's wish to keep a texture, or the texture of a plist.
class Pin {
public:
    static bool isPlist(const std::string& path) {
        std::string extension = path.substr(std::min(path.rfind('.'), path.size()));
        for (char& letter : extension) letter |= 0x20; // to lower case
        return extension == ".plist";
    }

    explicit Pin(const std::string& fullPath) : texture_(fullPath) {
        if (!isPlist(fullPath)) return;
        stem_ = fullPath.substr(0, fullPath.rfind('.'));
        Value metadata = FileUtils::getInstance()->getValueMapFromFile(fullPath)["metadata"];
        if (metadata.getType() != Value::Type::MAP) return;
        texture_ = FileUtils::getInstance()->fullPathFromRelativeFile(metadata.asValueMap()["textureFileName"].asString(), fullPath);
    }

    // Games often pass a plist the image of the same name, whatever the plist says.
    bool covers(const Group& group) const {
        std::string stem = group.path.substr(0, group.path.rfind('.'));
        return group.path == texture_ || stem == stem_ || stem == stem_ + ".pvr";
    }

    bool preloaded = false, isProtected = false;
    std::weak_ptr<Group> brought; // what the preload brought in

private:
    std::string texture_, stem_;
};

// ---- Looking at the scene ----

// Pace spreads a walk's cost: one of up to perFrame steps runs in every frame, a longer one less often.
class Pace {
public:
    explicit Pace(long perFrame) : perFrame_(perFrame) {}
    void nextFrame() { debt_ = std::max(debt_ - perFrame_, 0L); }
    bool due() const { return debt_ < perFrame_; }
    void spend(long steps) { debt_ += steps; }

private:
    long perFrame_, debt_ = 0;
};

// SceneWalk finds each texture that the nodes hold, and whether they draw it.
class SceneWalk {
public:
    using Found = std::unordered_map<Texture2D*, bool>;

    const Found& run() {
        found_.clear();
        last_ = nullptr;
        nodes = 0;
        visit(Director::getInstance()->getRunningScene(), true);
        visit(Director::getInstance()->getNotificationNode(), true);
        return found_;
    }

    long nodes = 0;

private:
    void visit(Node* node, bool shown) {
        if (!node) return;
        nodes++;
        shown = shown && node->isVisible();
        if (Sprite* sprite = asSprite(node)) note(sprite->Sprite::getTexture(), shown && OnScreen::of(sprite));
        else if (typeid(*node) != typeid(Node)) visitParts(node, shown);
        for (Node* child : node->Node::getChildren()) visit(child, shown); // a scroll view's own answers for its container
    }

    Sprite* asSprite(Node* node) { return typeid(*node) == typeid(Sprite) ? static_cast<Sprite*>(node) : dynamic_cast<Sprite*>(node); }

    // visitParts finds what a node draws besides its children. A class that has none of it is asked only once.
    void visitParts(Node* node, bool shown) {
        if (partless_.count(&typeid(*node))) return;
        if (auto widget = dynamic_cast<ProtectedNode*>(node)) {
            for (Node* part : ProtectedChildren::of(widget)) visit(part, shown);
        } else if (auto label = dynamic_cast<Label*>(node)) {
            visit(TextSprite::of(label), shown);
            if (!label->getFontAtlas()) return;
            for (const auto& page : label->getFontAtlas()->getTextures()) note(page.second, shown);
        } else if (auto textured = dynamic_cast<TextureProtocol*>(node)) {
            note(textured->getTexture(), shown);
        } else if (auto tiles = dynamic_cast<TileLayer*>(node)) {
            note(TileTexture::of(tiles), shown);
        } else if (auto timer = dynamic_cast<ProgressTimer*>(node)) {
            visit(timer->getSprite(), shown);
        } else if (auto target = dynamic_cast<RenderTexture*>(node)) {
            visit(target->getSprite(), shown);
        } else if (auto clipper = dynamic_cast<ClippingNode*>(node)) {
            visit(clipper->getStencil(), shown);
        } else if (auto transition = dynamic_cast<TransitionScene*>(node)) {
            visit(transition->getInScene(), shown);
            visit(OutScene::of(transition), shown);
        } else {
            partless_.insert(&typeid(*node));
        }
    }

    void note(Texture2D* texture, bool drawn) {
        if (!texture) return;
        if (!last_ || last_->first != texture) last_ = &*found_.insert({texture, false}).first;
        last_->second |= drawn;
    }

    Found found_;
    Found::value_type* last_ = nullptr;
    std::set<const std::type_info*> partless_;
};

// ---- The collector ----

class Collector {
public:
    explicit Collector(const Settings& wanted) : settings(wanted), first_(Director::getInstance()->getTotalFrames()) {}

    // startFrame collects for the frame before, whose autorelease pool has now drained.
    void startFrame() {
        if (started_ == frame()) return;
        forgetDestroyed();
        if (started_ >= 0) collect(started_);
        started_ = frame();
        scenePace_.nextFrame();
        framePace_.nextFrame();
        for (const auto& entry : groups_) {
            if (entry.second->evicted && Pixels::lostName(entry.first)) entry.second->dropPixels();
        }
    }

    // beforeRender runs when the scene has been visited and none of it has been drawn.
    void beforeRender() {
        reloadWanted();
        noteDrawn();
        stats.peakBytes = std::max(stats.peakBytes, measure());
    }

    // reloadWanted refills each evicted texture that has a holder again.
    void reloadWanted() {
        followCache();
        bool anyEvicted = false, changed = size_t(cachedFrames().size()) != frameCount_;
        for (const auto& entry : groups_) {
            const Group& group = *entry.second;
            anyEvicted |= group.evicted;
            changed |= group.evicted && group.refs() != group.frames + group.cached;
        }
        if (!anyEvicted || !(changed || framePace_.due())) return;
        countFrames();
        for (const auto& entry : groups_) {
            if (entry.second->evicted && entry.second->held()) reload(*entry.second);
        }
    }

    void reloadAll() {
        forgetDestroyed();
        for (const auto& entry : groups_) {
            if (entry.second->evicted) reload(*entry.second);
        }
    }

    void contextRecreated() {
        forgetDestroyed();
        for (const auto& entry : groups_) {
            if (entry.second->evicted) entry.second->dropPixels();
        }
    }

    void collectNow() {
        followCache();
        countFrames();
        for (Group* group : candidates([](const Group&) { return true; })) evict(*group, "now", frame());
    }

    // use loads a plist or a texture, and counts that as a use. It returns the group if that brought it in.
    std::shared_ptr<Group> use(const std::string& path) {
        Pin* pin = pinOf(path);
        if (!pin) return nullptr;
        followCache();
        std::set<Texture2D*> before;
        for (const auto& entry : groups_) {
            if (!entry.second->evicted) before.insert(entry.first);
        }
        if (Pin::isPlist(path)) SpriteFrameCache::getInstance()->addSpriteFramesWithFile(path);
        else textureCache()->addImage(path);
        followCache();
        std::shared_ptr<Group> brought;
        for (const auto& entry : groups_) {
            if (!entry.second->cached || !pin->covers(*entry.second)) continue;
            if (entry.second->evicted) reload(*entry.second);
            entry.second->lastUsed = frame();
            if (!before.count(entry.first)) brought = entry.second;
        }
        return brought;
    }

    void preload(const std::string& path) {
        Pin* pin = pinOf(path);
        if (!pin) return;
        pin->preloaded = true;
        if (auto group = use(path)) pin->brought = group;
    }

    void unload(const std::string& path) {
        Pin* pin = pinOf(path);
        if (!pin) return;
        if (auto group = pin->brought.lock()) group->unloadedAt = frame();
        pin->preloaded = false;
        pin->brought.reset();
    }

    void protect(const std::string& path, bool on) {
        if (Pin* pin = pinOf(path)) pin->isProtected = on;
    }

    std::int64_t measure() {
        stats.bytes = uncachedBytes_;
        for (const auto& entry : groups_) {
            if (!entry.second->evicted) stats.bytes += bytesOf(entry.second->texture());
        }
        return stats.bytes;
    }

    Settings settings;
    Stats stats;
    std::vector<Event> untold; // the listener waits for the next frame, when it may do anything

private:
    std::int64_t frame() const { return Director::getInstance()->getTotalFrames() - first_; }

    Pin* pinOf(const std::string& path) {
        std::string full = FileUtils::getInstance()->fullPathForFilename(path);
        if (!full.empty()) return &(pins_.count(full) ? pins_.at(full) : pins_.emplace(full, Pin(full)).first->second);
        report("there is no file " + path);
        return nullptr;
    }

    bool pinned(const Group& group) const {
        for (const auto& entry : pins_) {
            if ((entry.second.preloaded || entry.second.isProtected) && entry.second.covers(group)) return true;
        }
        return false;
    }

    void forgetDestroyed() {
        for (auto it = groups_.begin(); it != groups_.end();) it = it->second->texture() ? std::next(it) : groups_.erase(it);
    }

    // followCache gives each new texture a group. One that leaves the cache keeps its group while it lives.
    void followCache() {
        forgetDestroyed();
        for (const auto& entry : groups_) entry.second->cached = false;
        for (const auto& entry : CachedTextures::of(textureCache())) {
            auto& group = groups_[entry.second];
            if (!group) {
                group = std::make_shared<Group>(entry.second, entry.first, isFromFile(entry.second, entry.first));
                group->lastUsed = frame();
            }
            group->cached = true;
        }
    }

    // A texture forgets its path when the engine reloads it after a lost context.
    bool isFromFile(Texture2D* texture, const std::string& key) {
        if (texture->getPath() == key) loadedFrom_[key] = texture;
        return loadedFrom_.count(key) && loadedFrom_[key] == texture;
    }

    void countFrames() {
        for (const auto& entry : groups_) entry.second->frames = 0, entry.second->framesHeld = false;
        for (const auto& entry : cachedFrames()) {
            auto found = groups_.find(FrameTexture::of(entry.second));
            if (found == groups_.end()) continue;
            found->second->frames++;
            found->second->framesHeld |= entry.second->getReferenceCount() > 1;
        }
        frameCount_ = cachedFrames().size();
        framePace_.spend(long(frameCount_));
    }

    // noteDrawn stamps the textures on the screen. Between two walks, one whose holders change counts as well.
    void noteDrawn() {
        bool walked = scenePace_.due();
        if (walked) walkScene();
        for (const auto& entry : groups_) {
            Group& group = *entry.second;
            if (group.onScreen || (!walked && group.refs() != group.lastRefs)) group.lastUsed = frame();
            group.everDrawn |= group.onScreen;
            group.lastRefs = group.refs();
        }
    }

    void walkScene() {
        for (const auto& entry : groups_) entry.second->onScreen = false;
        uncachedBytes_ = 0;
        for (const auto& found : walk_.run()) {
            auto known = groups_.find(found.first);
            if (known == groups_.end()) uncachedBytes_ += bytesOf(found.first);
            else if (known->second->evicted) reload(*known->second);
            if (known != groups_.end()) known->second->onScreen = found.second;
        }
        scenePace_.spend(walk_.nodes);
    }

    // candidates returns the groups that may go if nothing holds them, least recently used first.
    std::vector<Group*> candidates(const std::function<bool(const Group&)>& due) const {
        std::vector<Group*> found;
        for (const auto& entry : groups_) {
            Group* group = entry.second.get();
            if (!group->evicted && group->fromFile() && due(*group) && !pinned(*group)) found.push_back(group);
        }
        std::sort(found.begin(), found.end(), [](Group* a, Group* b) { return a->lastUsed != b->lastUsed ? a->lastUsed < b->lastUsed : a->path < b->path; });
        return found;
    }

    void collect(std::int64_t now) {
        auto unloaded = [=](const Group& group) { return group.unloadedAt == now; };
        bool sweeping = now % settings.intervalFrames == 0, spare = settings.sparesUndrawn;
        std::int64_t stale = now - settings.idleFrames;
        auto idle = [=](const Group& group) { return sweeping && group.lastUsed <= stale && (group.everDrawn || !spare); };
        evictAll(candidates(unloaded), "unload", now);
        evictAll(candidates(idle), "idle", now);
        if (overBudget()) fitBudget(now);
    }

    void evictAll(const std::vector<Group*>& groups, const char* reason, std::int64_t now) {
        if (!groups.empty()) countFrames();
        for (Group* group : groups) evict(*group, reason, now);
    }

    bool overBudget() { return settings.budgetBytes > 0 && measure() > settings.budgetBytes; }

    // A game can stay over its budget for long, so the frames are counted only if that may help.
    void fitBudget(std::int64_t now) {
        auto groups = candidates([=](const Group& group) { return group.lastUsed < now; });
        bool anyFree = std::any_of(groups.begin(), groups.end(), [](Group* group) { return !group->held(); });
        if (groups.empty() || !(anyFree || framePace_.due())) return;
        countFrames();
        for (Group* group : groups) {
            if (overBudget()) evict(*group, "budget", now);
        }
    }

    void evict(Group& group, const char* reason, std::int64_t now) {
        if (group.held() || !group.canComeBack()) return;
        group.dropPixels();
        group.onScreen = group.everDrawn = false;
        stats.evictions++;
        tell(reason, group, now);
    }

    void reload(Group& group) {
        group.lastUsed = frame();
        stats.reloads++;
        tell("reload", group, frame());
        group.fillPixels();
    }

    void tell(const char* what, const Group& group, std::int64_t now) {
        std::int64_t bytes = bytesOf(group.texture());
        if (settings.listener) untold.push_back({what, group.path, bytes, now, group.lastUsed});
    }

    std::unordered_map<Texture2D*, std::shared_ptr<Group>> groups_;
    std::map<std::string, Pin> pins_; // by full path
    std::map<std::string, Texture2D*> loadedFrom_;
    SceneWalk walk_;
    Pace scenePace_{250}, framePace_{500};
    std::int64_t first_, started_ = -1, uncachedBytes_ = 0;
    size_t frameCount_ = 0;
};

// ---- The frame loop ----

inline std::unique_ptr<Collector>& current() {
    static auto collector = new std::unique_ptr<Collector>; // never destroyed: at exit the engine may be gone
    return *collector;
}

// queueCheck puts beforeRender at the head of the render queue. No event comes between visit and render.
inline void queueCheck() {
    static std::int64_t queuedIn = -1; // the frame, until the check has run
    if (queuedIn == Director::getInstance()->getTotalFrames()) return;
    queuedIn = Director::getInstance()->getTotalFrames();
    auto check = [] {
        queuedIn = -1;
        if (current()) current()->beforeRender();
    };
    Renderer* renderer = Director::getInstance()->getRenderer();
#if defined(AX_VERSION)
    renderer->addCallbackCommand(check, -FLT_MAX);
#else
#if COCOS2D_VERSION >= 0x00040000
    static auto command = new CallbackCommand;
#else
    static auto command = new CustomCommand;
#endif
    command->init(-FLT_MAX);
    command->func = check;
    renderer->addCommand(command, 0);
#endif
}

inline void onFrame() {
    current()->startFrame();
    queueCheck();
    std::vector<Event> events;
    events.swap(current()->untold);
    for (const Event& event : events) {
        auto listener = current() ? current()->settings.listener : nullptr;
        if (listener) listener(event);
    }
}

inline Vector<EventListener*>& listeners() {
    static auto all = new Vector<EventListener*>;
    return *all;
}

inline void listen(const char* event, const std::function<void()>& call) {
    listeners().pushBack(Director::getInstance()->getEventDispatcher()->addCustomEventListener(event, [call](EventCustom*) { call(); }));
}

inline void detach() {
    for (auto listener : listeners()) Director::getInstance()->getEventDispatcher()->removeEventListener(listener);
    listeners().clear();
    Director::getInstance()->getScheduler()->unscheduleAllForTarget(current().get());
    current().reset();
}

// A transition silences the events, and a pause stops the scheduler, so both start a frame.
inline void attach() {
    listen("director_before_update", onFrame);
    listen("director_before_draw", onFrame);
    Director::getInstance()->getScheduler()->schedule([](float) { onFrame(); }, current().get(), 0, false, "AtlasCollector");
    listen("director_projection_changed", [] { current()->reloadWanted(); }); // a RenderTexture is about to draw
    listen("event_renderer_recreated", [] { current()->contextRecreated(); });
    listen("director_reset", detach);
}

} // namespace detail

// A path is a plist's or a texture's. Before start and after stop, these calls do nothing.

// load brings a plist or a texture into memory now, and restarts its idle time.
inline void load(const std::string& path) { if (detail::current()) detail::current()->use(path); }

// preload loads it and keeps it until unload. Preloads are not counted.
inline void preload(const std::string& path) { if (detail::current()) detail::current()->preload(path); }
inline void unload(const std::string& path) { if (detail::current()) detail::current()->unload(path); }

// protect keeps it from the collector, loaded yet or not, until unprotect.
inline void protect(const std::string& path) { if (detail::current()) detail::current()->protect(path, true); }
inline void unprotect(const std::string& path) { if (detail::current()) detail::current()->protect(path, false); }

// setBudget sets the ceiling in bytes; 0 is none.
inline void setBudget(std::int64_t bytes) { if (detail::current()) detail::current()->settings.budgetBytes = bytes; }

// collectNow evicts everything that nothing holds. Call it on a low-memory warning.
inline void collectNow() { if (detail::current()) detail::current()->collectNow(); }

inline Stats stats() {
    if (!detail::current()) return Stats();
    detail::current()->measure();
    return detail::current()->stats;
}

// stop reloads all that is evicted, and leaves the game as it would be without a collector.
inline void stop() {
    if (!detail::current()) return;
    detail::current()->reloadAll();
    detail::detach();
}

// start begins collecting. A second call changes the settings.
inline void start(const Settings& settings = Settings()) {
    if (detail::current()) {
        detail::current()->settings = settings;
    } else {
        detail::current().reset(new detail::Collector(settings));
        detail::attach();
    }
    for (const auto& path : settings.protects) protect(path);
    for (const auto& path : settings.preloads) preload(path);
}

} // namespace AtlasCollector
