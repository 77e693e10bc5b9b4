// AtlasRecorder writes a trace of a running cocos2d-x game for `atlas gc-report` and `atlas preview`.
//
//     #include "AtlasRecorder.h"
//     AtlasRecorder::start();              // in applicationDidFinishLaunching
//     AtlasRecorder::mark("boss fight");   // names a moment in reports; optional
//
// After each frame is drawn it compares the caches and the nodes with what it saw last, and
// writes the difference. It retains nothing and creates no node, frame or texture.
// Call it on the engine's thread only. The manual (docs/record.md) lists what it cannot see.
#pragma once

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <typeinfo>
#include <unordered_map>
#include <vector>
#ifdef __GNUC__
#include <cxxabi.h>
#endif

#include "cocos2d.h"
#include "ui/UILayout.h"
#ifdef AX_VERSION
#include "2d/FontAtlas.h"
#else
#include "2d/CCFontAtlas.h"
#endif

namespace AtlasRecorder {

struct Options {
    std::string path; // the trace; by default atlas-trace.jsonl in the writable folder
    int every = 1;    // look at the nodes every so many frames, and whenever a cache or the scene changes
};

namespace detail {
using namespace cocos2d;

#ifdef AX_VERSION
using Ref = Object;
using TileLayer = FastTMXLayer;
template <class Item> using NameMap = StringMap<Item>;
#else
using TileLayer = experimental::TMXLayer;
template <class Item> using NameMap = Map<std::string, Item>;
#endif

inline void report(const std::string& message) {
#ifdef AX_VERSION
    AXLOGW("AtlasRecorder: {}", message);
#else
    cocos2d::log("AtlasRecorder: %s", message.c_str());
#endif
}

// ---- Members that the engine has no harmless getter for ----

// A derived class may take the address of a protected member.
#define ATLAS_RECORDER_PEEK(name, Class, member) \
    struct name : Class { \
        static auto of(Class* object) -> decltype((object->*(&name::member))) { return object->*(&name::member); } \
    }
ATLAS_RECORDER_PEEK(CachedTextures, TextureCache, _textures);
ATLAS_RECORDER_PEEK(SceneStack, Director, _scenesStack);
ATLAS_RECORDER_PEEK(NextScene, Director, _nextScene);
ATLAS_RECORDER_PEEK(ResourceRoot, FileUtils, _defaultResRootPath);
ATLAS_RECORDER_PEEK(ExitCallback, Node, _onExitTransitionDidStartCallback);
ATLAS_RECORDER_PEEK(ProtectedChildren, ProtectedNode, _protectedChildren);
ATLAS_RECORDER_PEEK(TextSprite, Label, _textSprite);
ATLAS_RECORDER_PEEK(HeldTexture, SpriteFrame, _texture);
ATLAS_RECORDER_PEEK(TileTexture, TileLayer, _texture);
#undef ATLAS_RECORDER_PEEK

// In early versions a sprite does not keep its frame.
struct HeldFrame : Sprite {
    template <class Self = HeldFrame, class = decltype(&Self::_spriteFrame)>
    static SpriteFrame* of(Sprite* sprite) { return sprite->*(&Self::_spriteFrame); }
    static SpriteFrame* of(Node*) { return nullptr; }
};

using FrameMap = NameMap<SpriteFrame*>;

// An explicit instantiation may name a private member ([temp.spec]).
namespace {
template <class Tag, typename Tag::Type member> struct Expose {
    friend typename Tag::Type exposed(Tag) { return member; }
};
#define ATLAS_RECORDER_EXPOSE(Tag, Class, member, ...) \
    struct Tag { \
        using Type = __VA_ARGS__ Class::*; \
        friend Type exposed(Tag); \
    }; \
    template struct Expose<Tag, &Class::member>

ATLAS_RECORDER_EXPOSE(PoolObjects, AutoreleasePool, _managedObjectArray, std::vector<Ref*>);
ATLAS_RECORDER_EXPOSE(Animations, AnimationCache, _animations, NameMap<Animation*>);

#if defined(AX_VERSION)
ATLAS_RECORDER_EXPOSE(Frames, SpriteFrameCache, _spriteFrames, FrameMap);
ATLAS_RECORDER_EXPOSE(Sheets, SpriteFrameCache, _spriteFrameToSpriteSheetMap, hlookup::string_map<std::shared_ptr<SpriteSheet>>);
#elif COCOS2D_VERSION >= 0x00031701
struct FrameCache : SpriteFrameCache {
    using Index = PlistFramesCache;
    static Index& index() { return getInstance()->*(&FrameCache::_spriteFramesCache); }
};
ATLAS_RECORDER_EXPOSE(IndexFrames, FrameCache::Index, _spriteFrames, FrameMap);
ATLAS_RECORDER_EXPOSE(IndexPlists, FrameCache::Index, _indexFrame2plist, std::unordered_map<std::string, std::string>);
ATLAS_RECORDER_EXPOSE(IndexLoaded, FrameCache::Index, _isPlistFull, std::unordered_map<std::string, bool>);
#else
struct FrameCache : SpriteFrameCache {
    static FrameMap& frames() { return getInstance()->*(&FrameCache::_spriteFrames); }
    static std::set<std::string>& plists() { return *(getInstance()->*(&FrameCache::_loadedFileNames)); }
};
#endif
#undef ATLAS_RECORDER_EXPOSE
} // namespace

inline const std::vector<Ref*>& autoreleased() {
    return PoolManager::getInstance()->getCurrentPool()->*exposed(PoolObjects());
}

// indexedPlist is the plist that the engine says added a frame, or "". loadedPlists are those to ask otherwise.
#if defined(AX_VERSION)
inline const FrameMap& cachedFrames() { return SpriteFrameCache::getInstance()->*exposed(Frames()); }
inline std::set<std::string> loadedPlists() { return {}; }
inline std::string indexedPlist(const std::string& frame) {
    const auto& sheets = SpriteFrameCache::getInstance()->*exposed(Sheets());
    return sheets.count(frame) ? sheets.at(frame)->path : "";
}
#elif COCOS2D_VERSION >= 0x00031701
inline const FrameMap& cachedFrames() { return FrameCache::index().*exposed(IndexFrames()); }
inline std::set<std::string> loadedPlists() {
    std::set<std::string> plists;
    for (const auto& entry : FrameCache::index().*exposed(IndexLoaded())) {
        if (entry.second) plists.insert(entry.first);
    }
    return plists;
}
inline std::string indexedPlist(const std::string& frame) {
    const auto& plists = FrameCache::index().*exposed(IndexPlists());
    return plists.count(frame) ? plists.at(frame) : "";
}
#else
inline const FrameMap& cachedFrames() { return FrameCache::frames(); }
inline std::set<std::string> loadedPlists() { return FrameCache::plists(); }
inline std::string indexedPlist(const std::string&) { return ""; }
#endif

// PlistFinder tells which plist added a cached frame; "" if none did. Early versions keep no
// index, and 4.0 empties it at each removal, so it may read each loaded plist once more.
class PlistFinder {
public:
    std::string find(const std::string& frame) {
        std::string indexed = indexedPlist(frame);
        if (!indexed.empty()) return isFile(indexed) ? indexed : "";
        for (const auto& plist : loadedPlists()) {
            if (isFile(plist) && namesIn(plist).count(frame)) return plist;
        }
        return "";
    }

private:
    static bool isFile(const std::string& plist) { return plist.compare(0, 3, "by#") != 0; }

    const std::set<std::string>& namesIn(const std::string& plist) {
        if (names_.count(plist)) return names_[plist];
        Value frames = FileUtils::getInstance()->getValueMapFromFile(plist)["frames"];
        if (frames.getType() == Value::Type::MAP) {
            for (const auto& entry : frames.asValueMap()) names_[plist].insert(entry.first);
        }
        return names_[plist];
    }

    std::map<std::string, std::set<std::string>> names_;
};

// Identity tells objects apart even when a new one gets a dead one's address. 0 is no object.
using Identity = std::uintptr_t;

inline Identity identify(const Ref* object) {
#if (defined(CC_ENABLE_SCRIPT_BINDING) && CC_ENABLE_SCRIPT_BINDING) || (defined(AX_ENABLE_SCRIPT_BINDING) && AX_ENABLE_SCRIPT_BINDING)
    return object ? object->_ID : 0;
#else
    return reinterpret_cast<Identity>(object);
#endif
}

// ---- The trace file ----

class Trace {
public:
    // Line writes one event; it ends when the Line goes out of scope.
    class Line {
    public:
        explicit Line(std::string* out) : out_(out) {}
        Line(Line&& other) : out_(other.out_) { other.out_ = nullptr; }
        ~Line() {
            if (out_) *out_ += "}\n";
        }
        Line& text(const char* name, const std::string& value) {
            escape(value, key(name) += '"');
            *out_ += '"';
            return *this;
        }
        Line& flag(const char* name, bool value) {
            key(name) += value ? "true" : "false";
            return *this;
        }
        Line& number(const char* name, double value) {
            digits(value, key(name));
            return *this;
        }
        template <size_t count> Line& numbers(const char* name, const std::array<float, count>& values) {
            key(name);
            for (size_t i = 0; i < count; i++) digits(values[i], *out_ += i ? ',' : '[');
            *out_ += ']';
            return *this;
        }
        Line& shape(Texture2D* texture) {
            number("width", texture->getPixelsWide()).number("height", texture->getPixelsHigh());
            const char* format = formatName(texture);
            return format ? text("pixelFormat", format) : *this;
        }

    private:
        std::string& key(const char* name) { return out_->append(",\"").append(name).append("\":"); }

        std::string* out_;
    };

    explicit Trace(std::FILE* file) : file_(file, std::fclose), first_(Director::getInstance()->getTotalFrames()) {}
    ~Trace() { // at exit the director may be gone
        if (begun_) open("end");
        flush();
    }
    unsigned frame() const { return Director::getInstance()->getTotalFrames() - first_; }
    void keepTime() { last_ = frame(); }
    Line event(const char* op) {
        if (!begun_) writeHeader();
        keepTime();
        return open(op);
    }
    Line event(const char* op, const std::string& node) { return std::move(event(op).text("node", node)); }
    std::string newId(const std::string& name) { return name + StringUtils::format("#%u", ++serial_); }
    bool flush() {
        bool written = std::fwrite(pending_.data(), 1, pending_.size(), file_.get()) == pending_.size();
        pending_.clear();
        return written && std::fflush(file_.get()) == 0;
    }

private:
    Line open(const char* op) {
        digits(last_, pending_ += "{\"frame\":");
        pending_.append(",\"op\":\"").append(op) += '"';
        return Line(&pending_);
    }

    // digits writes up to four decimals. %g is slower, and writes a comma in some locales.
    static void digits(double value, std::string& out) {
        long long scaled = std::fabs(value) < 1e12 ? static_cast<long long>(std::fabs(value) * 1e4 + 0.5) : 0;
        char text[24], *end = text + sizeof text, *start = end;
        for (int place = 0; scaled || place < 5; place++, scaled /= 10) {
            if (place == 4 && start != end) *--start = '.';
            if (place >= 4 || start != end || scaled % 10) *--start = char('0' + scaled % 10);
        }
        if (value < 0) *--start = '-';
        out.append(start, end);
    }

    // The header waits for the first event, by when the game has set up its screen.
    void writeHeader() {
        Director* director = Director::getInstance();
        Size screen = director->getVisibleSize() * director->getContentScaleFactor();
        Line header(&(pending_ += "{\"trace\":1"));
        header.number("fps", std::round(1 / director->getAnimationInterval())).text("recorder", "cpp");
        if (screen.width >= 1 && screen.height >= 1) header.numbers<2>("size", {{std::round(screen.width), std::round(screen.height)}});
        begun_ = true;
    }

    // A name may be in GBK, or cut in mid-character, but the trace must be UTF-8.
    static void escape(const std::string& text, std::string& out) {
        static const char hex[] = "0123456789abcdef";
        for (size_t i = 0; i < text.size();) {
            auto c = static_cast<unsigned char>(text[i]);
            size_t length = c < 0x20 ? 0 : characterLength(reinterpret_cast<const unsigned char*>(text.c_str()) + i);
            if (c == '"' || c == '\\') out += '\\';
            if (length == 1) out += text[i];
            else if (length) out.append(text, i, length);
            else out += {'\\', 'u', '0', '0', hex[c >> 4], hex[c & 15]};
            i += length ? length : 1;
        }
    }

    // characterLength is 0 where the text does not start with well-formed UTF-8.
    static size_t characterLength(const unsigned char* text) {
        if (text[0] < 0x80) return 1;
        size_t length = 1;
        while ((text[length] & 0xC0) == 0x80) length++;
        unsigned pair = text[0] << 8 | text[1];
        if (length == 2 && pair >= 0xC280 && pair < 0xE000) return 2;
        if (length == 3 && pair >= 0xE0A0 && pair < 0xF000 && (pair < 0xEDA0 || pair >= 0xEE00)) return 3;
        return length == 4 && pair >= 0xF090 && pair < 0xF490 ? 4 : 0;
    }

    // A compressed format has no name here: the file decides it.
    static const char* formatName(Texture2D* texture) {
        using Format = decltype(texture->getPixelFormat());
        switch (texture->getPixelFormat()) {
        case Format::RGB565: return "RGB565";
        case Format::RGB5A1: return "RGB5A1";
#ifdef AX_VERSION
        case Format::RGBA8: return "RGBA8888";
        case Format::BGRA8: return "BGRA8888";
        case Format::RGB8: return "RGB888";
        case Format::RGBA4: return "RGBA4444";
        case Format::RG8: return "AI88";
        case Format::R8: return "I8";
#else
        case Format::RGBA8888: return "RGBA8888";
        case Format::BGRA8888: return "BGRA8888";
        case Format::RGB888: return "RGB888";
        case Format::RGBA4444: return "RGBA4444";
        case Format::AI88: return "AI88";
        case Format::A8: return "A8";
        case Format::I8: return "I8";
#if COCOS2D_VERSION >= 0x00040000
        case Format::MTL_B5G6R5: return "RGB565";
        case Format::MTL_BGR5A1: return "RGB5A1";
        case Format::MTL_ABGR4: return "RGBA4444";
#endif
#endif
        default: return nullptr;
        }
    }

    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    std::string pending_; // the lines since the last flush
    unsigned first_, last_ = 0, serial_ = 0;
    bool begun_ = false;
};

// ---- The caches ----

// Caches mirrors the texture cache and the sprite frame cache as the trace has them.
class Caches {
public:
    struct Texture {
        std::string path;
        unsigned frames = 0; // cached frames that a plist put on it
        bool builtIn = false;
        bool shown = false;     // by some node, in this sample
        bool suspect = false;   // something besides the caches has held it
        unsigned heldSince = 0; // since this frame
        std::string holder;     // the node that stands for that holder
        bool animated = false;  // that holder is the animation cache
    };

    explicit Caches(Trace& trace) : trace_(trace) {}

    // resized is the cheap test for a change that runs between samples.
    bool resized() const { return cachedTextures().size() != textureCount_ || size_t(cachedFrames().size()) != frameCount_; }

    // sync writes removals before loads: which came first within a frame cannot be seen.
    void sync() {
        Identity sum = 0;
        for (const auto& entry : cachedTextures()) sum += mix(entry.second);
        for (const auto& entry : cachedFrames()) sum += mix(entry.second);
        if (sum == sum_ && !resized()) return;
        sum_ = sum;
        textureCount_ = cachedTextures().size();
        frameCount_ = cachedFrames().size();
        removeFrames();
        removeTextures();
        loadTextures();
        loadFrames();
    }

    Texture* texture(Identity id) {
        auto found = textures_.find(id);
        return found == textures_.end() ? nullptr : &found->second;
    }
    const std::string* frameName(Identity id) const {
        auto found = frames_.find(id);
        return found == frames_.end() ? nullptr : &found->second.name;
    }

    // findUnseenHolders stands a retained node in for whatever keeps a texture that no node shows:
    // a cached animation, a skeleton, a frame that the game retained.
    void findUnseenHolders() {
        std::set<Identity> framesHeld;
        for (const auto& entry : cachedFrames()) {
            if (entry.second->getReferenceCount() > 1) framesHeld.insert(identify(HeldTexture::of(entry.second)));
        }
        followAnimations();
        for (const auto& entry : cachedTextures()) {
            Identity id = identify(entry.second);
            Texture& known = textures_[id];
            bool shown = known.shown;
            known.shown = false;
            if (shown || known.builtIn) { // a gap after the last node would let a collector in
                known.suspect = true;
                known.heldSince = 0;
            } else if (entry.second->getReferenceCount() <= 1 + known.frames && !framesHeld.count(id)) {
                letGo(known);
            } else if (!known.suspect) { // it may be the autorelease pool
                known.suspect = true;
                known.heldSince = trace_.frame();
            } else if (trace_.frame() > known.heldSince) {
                standIn(known, animated_.count(id) > 0);
            }
        }
    }

private:
    struct Frame {
        std::string name;
        Identity texture;
    };

    static decltype(CachedTextures::of(nullptr)) cachedTextures() {
        return CachedTextures::of(Director::getInstance()->getTextureCache());
    }
    static Identity mix(const Ref* object) { return identify(object) * (identify(object) >> 3 | 1) * 0x9e3779b1u; }

    // On iOS and macOS the engine knows no root, and the files lie in the application's bundle.
    static std::string relative(const std::string& path) {
        const std::string& root = ResourceRoot::of(FileUtils::getInstance());
        if (!root.empty() && path.compare(0, root.size(), root) == 0) return path.substr(root.size());
        for (const char* bundle : {".app/Contents/Resources/", ".app/"}) {
            size_t at = root.empty() ? path.find(bundle) : std::string::npos;
            if (at != std::string::npos) return path.substr(at + std::strlen(bundle));
        }
        return path;
    }

    // followAnimations finds the textures that cached animations hold.
    void followAnimations() {
        const auto& animations = AnimationCache::getInstance()->*exposed(Animations());
        Identity sum = 0;
        for (const auto& entry : animations) sum += mix(entry.second);
        if (sum == animationSum_) return;
        animationSum_ = sum;
        animated_.clear();
        for (const auto& entry : animations) {
            for (auto step : entry.second->getFrames()) {
                if (step->getSpriteFrame()) animated_.insert(identify(HeldTexture::of(step->getSpriteFrame())));
            }
        }
    }

    void standIn(Texture& known, bool animated) {
        if (!known.holder.empty() && known.animated == animated) return;
        if (!known.holder.empty()) trace_.event("destroy", known.holder);
        known.animated = animated;
        known.holder = trace_.newId(animated ? "AnimationCache" : "unseen holder");
        trace_.event("create", known.holder).text("texture", known.path);
        trace_.event("retain", known.holder);
    }

    void letGo(Texture& known) {
        if (!known.holder.empty()) trace_.event("destroy", known.holder);
        known.holder.clear();
        known.suspect = false;
    }

    void removeFrames() {
        std::map<Identity, std::set<std::string>> gone; // by texture
        for (auto it = frames_.begin(); it != frames_.end();) {
            if (identify(cachedFrames().at(it->second.name)) == it->first) {
                ++it;
                continue;
            }
            gone[it->second.texture].insert(it->second.name);
            it = frames_.erase(it);
        }
        for (const auto& group : gone) {
            Texture* page = texture(group.first);
            if (page && (page->frames -= static_cast<unsigned>(group.second.size())) == 0) {
                trace_.event("remove_texture_frames").text("texture", page->path);
                continue;
            }
            for (const auto& name : group.second) trace_.event("remove_sprite_frame").text("sprite", name);
        }
    }

    void removeTextures() {
        std::set<Identity> cached;
        for (const auto& entry : cachedTextures()) cached.insert(identify(entry.second));
        for (auto it = textures_.begin(); it != textures_.end();) {
            if (cached.count(it->first)) {
                ++it;
                continue;
            }
            letGo(it->second);
            trace_.event("remove_texture").text("texture", it->second.path);
            it = textures_.erase(it);
        }
    }

    void loadTextures() {
        std::map<std::string, Texture2D*> added;
        for (const auto& entry : cachedTextures()) {
            if (!texture(identify(entry.second))) added[entry.first] = entry.second;
        }
        for (const auto& entry : added) {
            Texture& known = textures_[identify(entry.second)];
            known.path = relative(entry.first);
            known.builtIn = entry.first.compare(0, 4, "/cc_") == 0 || entry.first.compare(0, 3, "/__") == 0;
            trace_.event("load_texture").text("texture", known.path).shape(entry.second);
            if (known.builtIn) trace_.event("protect").text("texture", known.path);
        }
    }

    void loadFrames() {
        std::map<Identity, std::pair<std::string, SpriteFrame*>> added;
        for (const auto& entry : cachedFrames()) {
            if (!frames_.count(identify(entry.second))) added[identify(entry.second)] = {entry.first, entry.second};
        }
        std::set<std::string> written;
        for (const auto& oldest : added) { // of two plists with one name, the first to load wins
            const auto& entry = oldest.second;
            Identity page = identify(HeldTexture::of(entry.second));
            if (!texture(page)) continue;
            std::string plist = plists_.find(entry.first);
            if (plist.empty()) continue;
            frames_[identify(entry.second)] = Frame{entry.first, page};
            texture(page)->frames++;
            if (!written.insert(plist).second) continue;
            std::string path = relative(FileUtils::getInstance()->fullPathForFilename(plist));
            trace_.event("load_plist").text("plist", path).text("texture", texture(page)->path);
        }
    }

    Trace& trace_;
    PlistFinder plists_;
    std::map<Identity, Texture> textures_;
    std::unordered_map<Identity, Frame> frames_;
    std::set<Identity> animated_;
    Identity sum_ = 0, animationSum_ = 0;
    size_t textureCount_ = 0, frameCount_ = 0;
};

// ---- How a node looks ----

// Look is the properties of a node, in pixels. Its first values are those of a new node in a trace.
struct Look {
    std::array<float, 2> position{{0, 0}};        // of its bottom left corner
    std::array<float, 4> transform{{1, 0, 0, 1}};
    std::array<float, 4> rect{{0, 0, 0, 0}};      // the texels of a sprite that shows part of its picture
    std::array<float, 2> stretch{{1, 1}};
    int z = 0, material = 0, opacity = 255;
    unsigned color = 0xffffff;
    float globalZ = 0;
    bool cropped = false, flipX = false, flipY = false, additive = false, custom = false;
    bool anchored = true; // the trace has no transform yet, and so goes by the anchor

    void place(Node* node, float scale) {
        const float* m = node->getNodeToParentTransform().m;
        position = {{m[12] * scale, m[13] * scale}};
        transform = {{m[0], m[1], m[4], m[5]}};
    }

    void paint(Sprite* sprite) {
        const Color3B& tint = sprite->getDisplayedColor();
        color = tint.r << 16 | tint.g << 8 | tint.b;
        opacity = sprite->getDisplayedOpacity();
        globalZ = sprite->getGlobalZOrder();
        flipX = sprite->isFlippedX();
        flipY = sprite->isFlippedY();
        additive = sprite->getBlendFunc().dst == BlendFunc::ADDITIVE.dst;
        anchored = false;
    }

    // frame is null if the trace has the sprite on a whole texture. A rectangle holds until the next picture.
    void crop(Sprite* sprite, SpriteFrame* frame, float scale) {
        const Rect& shown = sprite->getTextureRect();
        Size page = sprite->getTexture()->getContentSize();
        Rect whole = frame ? frame->getRect() : Rect(0, 0, page.width, page.height);
        Size natural = frame ? frame->getOriginalSize() : whole.size, size = sprite->getContentSize();
        if (cropped || !shown.equals(whole)) {
            rect = {{shown.origin.x * scale, shown.origin.y * scale, shown.size.width * scale, shown.size.height * scale}};
            natural = shown.size;
            cropped = true;
        }
        if (natural.width > 0 && natural.height > 0) stretch = {{size.width / natural.width, size.height / natural.height}};
    }

    // forgetPicture is what a trace's new picture does to the rest.
    void forgetPicture(bool newTexture) {
        rect = Look().rect;
        cropped = false;
        additive = additive && !newTexture;
    }

    bool operator==(const Look& other) const {
        return position == other.position && transform == other.transform && rect == other.rect && stretch == other.stretch &&
            z == other.z && material == other.material && opacity == other.opacity && color == other.color && globalZ == other.globalZ &&
            flipX == other.flipX && flipY == other.flipY && additive == other.additive && custom == other.custom &&
            anchored == other.anchored && cropped == other.cropped;
    }

    // change takes on a new look, and writes the difference.
    void change(const Look& to, Trace::Line& line) {
        if (to.position != position) line.numbers("position", to.position);
        if (to.transform != transform || to.anchored != anchored) line.numbers("transform", to.transform);
        if (to.cropped && (to.rect != rect || !cropped)) line.numbers("rect", to.rect);
        if (to.stretch != stretch) line.numbers("stretch", to.stretch);
        if (to.z != z) line.number("z", to.z);
        if (to.globalZ != globalZ) line.number("globalZ", to.globalZ);
        if (to.color != color) line.text("color", StringUtils::format("#%06x", to.color));
        if (to.opacity != opacity) line.number("opacity", to.opacity);
        if (to.flipX != flipX) line.flag("flipX", to.flipX);
        if (to.flipY != flipY) line.flag("flipY", to.flipY);
        if (to.additive != additive) line.text("blend", to.additive ? "additive" : "normal");
        if (to.material != material) line.number("material", to.material);
        if (to.custom != custom) line.flag("custom", to.custom);
        *this = to;
    }
};

// SpriteState is a sprite's own members, as they are. Comparing them is much cheaper than working out its Look.
struct SpriteState : Sprite {
    using Values = std::array<float, 13>;
    static Values of(Sprite* sprite) {
        const Color3B& color = sprite->*(&SpriteState::_displayedColor);
        const Size& size = sprite->*(&SpriteState::_contentSize);
        const Rect& rect = sprite->*(&SpriteState::_rect);
        const BlendFunc& blend = sprite->*(&SpriteState::_blendFunc);
        return {{float(color.r << 16 | color.g << 8 | color.b), float(sprite->*(&SpriteState::_displayedOpacity)), sprite->*(&SpriteState::_globalZOrder),
            float(sprite->*(&SpriteState::_flippedX)), float(sprite->*(&SpriteState::_flippedY)), float(int(blend.src)), float(int(blend.dst)),
            size.width, size.height, rect.origin.x, rect.origin.y, rect.size.width, rect.size.height}};
    }
};

// Materials numbers what keeps sprites of one texture out of one batch: a shader, or a blend function of their own.
class Materials {
public:
    int of(Sprite* sprite) {
        const BlendFunc& blend = sprite->getBlendFunc();
        bool usual = blend == BlendFunc::ADDITIVE ||
            blend == (sprite->getTexture()->hasPremultipliedAlpha() ? BlendFunc::ALPHA_PREMULTIPLIED : BlendFunc::ALPHA_NON_PREMULTIPLIED);
        Key key(shaderOf(sprite), usual ? 0 : 1 + (unsigned(blend.src) << 16 | unsigned(blend.dst)));
        if (numbers_.empty() || key != last_) number_ = numbers_.insert({key, int(numbers_.size())}).first->second;
        last_ = key;
        return number_;
    }

#if COCOS2D_VERSION >= 0x00040000
    static const void* shaderOf(Sprite* sprite) { return sprite->getProgramState() ? sprite->getProgramState()->getProgram() : nullptr; }
#else
    static const void* shaderOf(Sprite* sprite) { return sprite->getGLProgramState(); }
#endif

private:
    using Key = std::pair<const void*, unsigned>;
    std::map<Key, int> numbers_;
    Key last_;
    int number_ = 0;
};

// viewOrigin is the point of the scene at the screen's bottom left.
inline Vec2 viewOrigin() {
    Director* director = Director::getInstance();
    Vec2 origin = director->getVisibleOrigin();
#if COCOS2D_VERSION >= 0x00030400
    Camera* camera = director->getRunningScene() ? director->getRunningScene()->getDefaultCamera() : nullptr;
    if (camera) origin += camera->getPosition();
    if (camera && director->getProjection() == Director::Projection::_3D) origin -= director->getWinSize() / 2;
#endif
    return origin;
}

// ---- The nodes ----

// Watched is one node as the trace has it.
struct Watched {
    Node* node; // null once it is destroyed
    Sprite* sprite;
    Label* label;
    TextureProtocol* textured;
    ProtectedNode* widget;
    ProgressTimer* timer;
    RenderTexture* target;
    ClippingNode* clipper;
    TileLayer* tiles;
    ui::Layout* layout;
    bool drawsItself; // whatever its state

    std::string id;             // empty until the trace has it
    Watched* holder = nullptr;  // its parent, or the node that draws it without being its parent
    Watched* parent = nullptr;  // in the trace
    bool onStage = false;       // a child of the trace's scene
    bool ownsStage = false;     // that scene stands for this node, and is not just the one that a transition leaves
    bool retained = false;
    bool visible = true;
    Identity frame = 0, texture = 0;
    bool named = false;         // the trace has it on a texture that was cached
    bool framed = false;        // and on a frame of it
    Look look;
    SpriteState::Values state;        // when its look was last worked out
    const void* shader = nullptr;
    bool stateUnknown = true;
    int z = 0;                  // among what its holder draws
    unsigned arrival = 0;       // breaks ties of z
    bool overtaken = false;     // it now comes after a sibling that arrived later
};

// WeakNode is the weak reference that the engine lacks. It takes the place of one of a node's
// callbacks, which it passes on, and so is destroyed with the node.
struct WeakNode {
    std::function<void()> callback;
    std::shared_ptr<Watched> watched;

    explicit WeakNode(std::function<void()> original) : callback(std::move(original)) {}
    WeakNode(const WeakNode& other) : callback(other.callback) {} // a copy may outlive the node
    ~WeakNode() {
        if (watched) watched->node = nullptr;
    }
    void operator()() const {
        if (callback) callback();
    }
};

// Nodes mirrors every node that the recorder has met, in the scene or out of it.
class Nodes {
public:
    Nodes(Trace& trace, Caches& caches) : trace_(trace), caches_(caches) {}

    // A node that goes straight into a pool is met only here, before the autorelease pool drains.
    void watchNewcomers() {
        for (Ref* object : autoreleased()) {
            if (Node* node = dynamic_cast<Node*>(object)) watch(node);
        }
    }

    bool anyDying() const {
        return std::any_of(all_.begin(), all_.end(), [](const std::shared_ptr<Watched>& w) {
            return w->node && w->node->getReferenceCount() == 0;
        });
    }

    // Detaching comes before the caches, so that a purge frees what it freed in the game, and
    // before attaching, so that no step makes a cycle.
    void sample() {
        scale_ = Director::getInstance()->getContentScaleFactor();
        origin_ = viewOrigin();
        discover();
        auto sceneOps = followScene();
        for (const auto& w : all_) detach(*w, !sceneOps.empty());
        forgetDead();
        for (const char* op : sceneOps) trace_.event(op);
        caches_.sync();
        lastCached_ = nullptr;
        for (const auto& w : all_) show(*w);
        for (const auto& w : all_) {
            if (!w->holder) attach(*w);
        }
        for (Watched* w : held_) attach(*w);
        placeUncached();
        caches_.findUnseenHolders();
    }

private:
    struct Uncached {
        std::string id, parent;
        Texture2D* texture = nullptr;
        Watched* user = nullptr; // in this sample
        bool counted = false;    // it left the cache while in use, so the trace has it
    };

    Watched* watch(Node* node) {
        if (!node) return nullptr;
        auto& slot = ExitCallback::of(node);
        WeakNode* weak = slot.target<WeakNode>();
        if (!weak) {
            slot = WeakNode(slot);
            weak = slot.target<WeakNode>();
        }
        if (weak->watched.use_count() > 1) return weak->watched.get(); // else new, or an earlier recording's
        auto w = weak->watched = std::make_shared<Watched>();
        w->node = node;
        w->sprite = dynamic_cast<Sprite*>(node);
        w->label = dynamic_cast<Label*>(node);
        w->textured = w->label ? nullptr : dynamic_cast<TextureProtocol*>(node); // in 3.3, asking a label may crash
        w->widget = dynamic_cast<ProtectedNode*>(node);
        w->timer = dynamic_cast<ProgressTimer*>(node);
        w->target = dynamic_cast<RenderTexture*>(node);
        w->clipper = dynamic_cast<ClippingNode*>(node);
        w->tiles = dynamic_cast<TileLayer*>(node);
        w->layout = dynamic_cast<ui::Layout*>(node);
        w->drawsItself = w->timer || w->target || w->clipper || w->tiles || dynamic_cast<DrawNode*>(node) ||
            dynamic_cast<TransitionScene*>(node) || (!w->sprite && !w->label && dynamic_cast<BlendProtocol*>(node));
        all_.push_back(w);
        return w.get();
    }

    // discover never asks a node for its parent: that pointer may dangle, as a skeleton's particles' does.
    void discover() {
        Director* director = Director::getInstance();
        watch(director->getRunningScene());
        watch(NextScene::of(director));
        watch(director->getNotificationNode());
        for (const auto& w : all_) w->holder = nullptr;
        held_.swap(heldBefore_);
        held_.clear();
        for (size_t i = 0; i < all_.size(); i++) { // all_ grows meanwhile
            if (all_[i]->node) discoverParts(*all_[i]);
        }
    }

    // A widget draws its own parts on either side of itself, before its children there.
    void discoverParts(Watched& w) {
        if (w.widget) {
            for (Node* part : ProtectedChildren::of(w.widget)) adopt(w, part, part->getLocalZOrder() < 0 ? -1 : 0);
        }
        if (w.label) adopt(w, TextSprite::of(w.label), 0);
        if (w.timer) adopt(w, w.timer->getSprite(), 0);
        if (w.target) adopt(w, w.target->getSprite(), 0);
        if (w.clipper) adopt(w, w.clipper->getStencil(), 0);
        // A scroll view's own getChildren answers for its inner container.
        for (Node* child : w.node->Node::getChildren()) adopt(w, child, child->getLocalZOrder());
    }

    // adopt meets a holder's nodes in the order in which they are drawn. A trace orders those of
    // equal z by their arrival, so one that is out of that order has to arrive again.
    void adopt(Watched& holder, Node* node, int z) {
        Watched* w = held_.size() < heldBefore_.size() ? heldBefore_[held_.size()] : nullptr; // most are where they were
        if (!node || !w || w->node != node) w = watch(node);
        if (!w || w->holder) return;
        Watched* before = held_.empty() ? nullptr : held_.back();
        bool arrives = w->parent != &holder || w->z != z;
        w->overtaken = !arrives && before && before->holder == &holder && before->z == z && before->arrival > w->arrival;
        if (arrives || w->overtaken) w->arrival = ++arrivals_;
        w->holder = &holder;
        w->z = z;
        held_.push_back(w);
    }

    // followScene keeps the trace's scene stack like the director's, and returns the ops that do so.
    // A transition is no scene of its own: it plays on the stage of the scene that it leaves.
    std::vector<const char*> followScene() {
        Scene* running = Director::getInstance()->getRunningScene();
        if (!running || dynamic_cast<TransitionScene*>(running)) return {};
        Watched* now = watch(running);
        if (!scenes_.empty() && scenes_.back() == now) return {};
        auto covered = [](const Watched* w) {
            return w && w->node && SceneStack::of(Director::getInstance()).contains(static_cast<Scene*>(w->node));
        };
        size_t depth = scenes_.size(), level = 0; // where the running scene belongs
        while (level < depth && scenes_[level] != now && covered(scenes_[level])) level++;
        std::vector<const char*> ops(level < depth ? depth - level - 1 : 0, "pop_scene");
        if (level == depth && depth > 0) ops.push_back("push_scene");
        if (level < depth && scenes_[level] != now) ops.push_back("replace_scene");
        scenes_.resize(level);
        scenes_.push_back(now);
        return ops;
    }

    bool stacked(const Watched& w) const { return std::count(scenes_.begin(), scenes_.end(), &w) > 0; }
    bool belongsOnStage(const Watched& w) const { return !w.holder && (w.node->isRunning() || stacked(w)); }

    // detach takes a live node from a place that it has left, and keeps it alive.
    void detach(Watched& w, bool sceneChanged) {
        if (!w.node || (!w.parent && !w.onStage)) return;
        if (w.onStage) {
            if (belongsOnStage(w) && (!sceneChanged || (w.ownsStage && stacked(w)))) return;
        } else if (w.parent == w.holder && !w.overtaken) {
            return;
        }
        trace_.event("retain", w.id);
        trace_.event("remove", w.id);
        w.parent = nullptr;
        w.onStage = false;
        w.retained = true;
    }

    void forgetDead() {
        auto dead = [](const std::shared_ptr<Watched>& w) { return !w->node; };
        for (const auto& w : all_) {
            if (w->node) continue;
            bool diesWithParent = w->parent && !w->parent->node;
            if (!w->id.empty() && !diesWithParent) trace_.event("destroy", w->id);
            std::replace(scenes_.begin(), scenes_.end(), w.get(), static_cast<Watched*>(nullptr));
        }
        all_.erase(std::remove_if(all_.begin(), all_.end(), dead), all_.end());
    }

    static Texture2D* textureOf(const Watched& w) {
        if (w.textured) return w.textured->getTexture();
        if (w.tiles) return TileTexture::of(w.tiles);
        if (!w.label || !w.label->getFontAtlas()) return nullptr;
        const auto& pages = w.label->getFontAtlas()->getTextures();
        return pages.count(0) ? pages.at(0) : nullptr;
    }

    std::string newId(Node* node) {
        std::string name(node->getName());
        if (name.empty()) {
            name = typeid(*node).name();
#ifdef __GNUC__
            std::unique_ptr<char, void (*)(void*)> plain(abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
            if (plain) name = plain.get();
#endif
            name.erase(0, name.find_last_of(": ") + 1);
        }
        return trace_.newId(name);
    }

    void show(Watched& w) {
        Texture2D* texture = textureOf(w);
        SpriteFrame* frame = w.sprite ? HeldFrame::of(w.sprite) : nullptr;
        if (!lastCached_ || texture != lastTexture_) lastCached_ = caches_.texture(identify(lastTexture_ = texture)); // neighbours share one
        Caches::Texture* cached = lastCached_;
        if (w.id.empty() || w.frame != identify(frame) || w.texture != identify(texture)) writePicture(w, frame, texture, cached);
        if (cached) cached->shown = true;
        if (texture && !(cached && w.named)) useUncached(w, texture, w.named);
        if (texture && w.label) useLaterPages(w);
        if (w.visible != w.node->isVisible()) trace_.event("set_visible", w.id).flag("visible", w.visible = !w.visible);
    }

    // writePicture writes what a node shows: a frame by name where the cache has it, else just the texture.
    void writePicture(Watched& w, SpriteFrame* frame, Texture2D* texture, const Caches::Texture* cached) {
        const std::string* name = caches_.frameName(identify(frame));
        w.stateUnknown = true;
        bool told = name && HeldTexture::of(frame) == texture; // the trace has it on this texture
        if (w.id.empty()) {
            w.id = newId(w.node);
            auto line = trace_.event("create", w.id);
            if (name) {
                line.text("sprite", *name);
            } else if (cached) {
                line.text("texture", cached->path);
                told = true;
            }
        } else if (name) {
            trace_.event("set_sprite", w.id).text("sprite", *name);
        } else if (w.named && w.texture == identify(texture)) {
            w.frame = identify(frame); // a nameless frame on the same texture: its rectangle tells
            w.framed = false;
            w.look.cropped = true;
            return;
        } else if (w.named) {
            trace_.event("set_texture", w.id);
        }
        if (cached && !told) trace_.event("set_texture", w.id).text("texture", cached->path);
        w.look.forgetPicture(w.texture != identify(texture));
        w.framed = name && told;
        w.frame = identify(frame);
        w.texture = identify(texture);
        w.named = cached || told;
    }

    void useUncached(Watched& w, Texture2D* texture, bool counted) {
        Uncached& entry = uncached_[identify(texture)];
        entry.texture = texture;
        if (!entry.user) entry.user = &w;
        entry.counted |= counted;
    }

    // A font gets another page whenever its letters fill one.
    void useLaterPages(Watched& w) {
        for (const auto& page : w.label->getFontAtlas()->getTextures()) {
            if (page.first != 0 && !caches_.texture(identify(page.second))) useUncached(w, page.second, false);
        }
    }

    // placeUncached gives each texture outside the cache a node of its own, under one of its users.
    void placeUncached() {
        for (auto it = uncached_.begin(); it != uncached_.end();) {
            Uncached& entry = it->second;
            if (!entry.user || entry.counted || entry.texture->getPixelsWide() == 0) {
                if (!entry.id.empty()) trace_.event("destroy", entry.id);
                it = uncached_.erase(it);
                continue;
            }
            if (entry.id.empty()) {
                entry.id = trace_.newId("texture of " + entry.user->id);
                trace_.event("create_texture", entry.id).shape(entry.texture).numbers("transform", Look().transform).flag("custom", !entry.user->sprite);
                trace_.event("retain", entry.id);
            }
            if (entry.parent != entry.user->id) {
                if (!entry.parent.empty()) trace_.event("remove", entry.id);
                entry.parent = entry.user->id;
                trace_.event("add_child", entry.id).text("parent", entry.parent);
            }
            entry.user = nullptr;
            ++it;
        }
    }

    Look lookOf(const Watched& w) {
        Look look;
        look.z = w.z;
        look.custom = w.drawsItself || (w.label && w.texture) || (w.layout && w.layout->isClippingEnabled());
        if (!w.holder || !w.holder->timer) look.place(w.node, scale_); // a timer draws its sprite in its own place
        if (w.onStage) look.position = {{look.position[0] - origin_.x * scale_, look.position[1] - origin_.y * scale_}};
        if (!w.sprite || !w.sprite->getTexture()) return look;
        look.paint(w.sprite);
        look.cropped = w.named && w.look.cropped;
        if (w.named) look.crop(w.sprite, w.framed ? HeldFrame::of(w.sprite) : nullptr, scale_);
        look.material = materials_.of(w.sprite);
        look.custom = w.holder && w.holder->clipper && w.holder->clipper->getStencil() == w.node;
        return look;
    }

    static bool isPlainSprite(const Watched& w) { return w.sprite && w.holder && !w.holder->timer && !w.holder->clipper && w.z == w.look.z; }

    static bool changedState(Watched& w) {
        SpriteState::Values state = SpriteState::of(w.sprite);
        const void* shader = Materials::shaderOf(w.sprite);
        if (!w.stateUnknown && state == w.state && shader == w.shader) return false;
        w.state = state, w.shader = shader, w.stateUnknown = false;
        return true;
    }

    void move(Watched& w) {
        auto position = w.look.position;
        auto transform = w.look.transform;
        w.look.place(w.node, scale_);
        if (position == w.look.position && transform == w.look.transform) return;
        auto line = trace_.event("set", w.id);
        line.numbers("position", w.look.position);
        if (transform != w.look.transform) line.numbers("transform", w.look.transform);
    }

    // restyle writes how a node has changed where it is.
    void restyle(Watched& w) {
        if (!w.visible && w.z == w.look.z) return;
        if (isPlainSprite(w) && !changedState(w)) return move(w);
        Look look = lookOf(w);
        if (look == w.look) return;
        auto line = trace_.event("set", w.id);
        w.look.change(look, line);
    }

    void attach(Watched& w) {
        if (w.parent || w.onStage) return restyle(w);
        w.parent = w.holder;
        w.onStage = belongsOnStage(w);
        w.ownsStage = !scenes_.empty() && scenes_.back() == &w;
        if (w.parent || w.onStage) {
            auto line = trace_.event("add_child", w.id);
            if (w.parent) line.text("parent", w.parent->id);
            w.look.change(lookOf(w), line);
            w.stateUnknown = true;
        }
        bool loose = !w.parent && !w.onStage;
        if (loose != w.retained) trace_.event(loose ? "retain" : "release", w.id);
        w.retained = loose;
    }

    Trace& trace_;
    Caches& caches_;
    std::vector<std::shared_ptr<Watched>> all_; // oldest first
    std::vector<Watched*> scenes_;              // the running one last; null where destroyed
    std::vector<Watched*> held_, heldBefore_;   // those with a holder, each holder's in the order of drawing
    std::map<Identity, Uncached> uncached_;
    Texture2D* lastTexture_ = nullptr;
    Caches::Texture* lastCached_ = nullptr;
    Materials materials_;
    unsigned arrivals_ = 0;
    float scale_ = 1; // pixels to a point
    Vec2 origin_;
};

// ---- The recording ----

class Recording {
public:
    Recording(std::FILE* file, int every) : trace_(file), caches_(trace_), nodes_(trace_, caches_), every_(std::max(every, 1)) {}

    void listen(const char* event, const std::function<void()>& call) {
        auto listener = EventListenerCustom::create(event, [call](EventCustom*) { call(); });
        Director::getInstance()->getEventDispatcher()->addEventListenerWithFixedPriority(listener, 1 << 30); // after the game's
        events_.pushBack(listener);
    }
    // While no events come, as during a transition, the scheduler stands in for them.
    void listenToFrames() {
        listen("director_after_draw", [this] {
            heard_ = true;
            tick();
        });
        Director::getInstance()->getScheduler()->schedule([this](float) {
            if (!heard_) tick();
            heard_ = false;
        }, this, 0, false, "AtlasRecorder");
    }
    void tick() {
        trace_.keepTime();
        bool sceneChanged = identify(Director::getInstance()->getRunningScene()) != scene_;
        scene_ = identify(Director::getInstance()->getRunningScene());
        if (trace_.frame() % every_ == 0 || sceneChanged || caches_.resized()) sample();
        else nodes_.watchNewcomers();
    }
    void sample() {
        nodes_.watchNewcomers();
        nodes_.sample();
        flush();
    }
    void mark(const std::string& label) {
        if (!nodes_.anyDying()) sample(); // inside a destructor, lists of children hold freed nodes
        trace_.event("mark").text("label", label.empty() ? "mark" : label);
        flush();
    }
    void end() {
        for (auto listener : events_) Director::getInstance()->getEventDispatcher()->removeEventListener(listener);
        Director::getInstance()->getScheduler()->unscheduleAllForTarget(this);
        trace_.keepTime();
    }

private:
    void flush() {
        if (trace_.flush() || warned_) return;
        report(std::string("the trace is incomplete: ") + std::strerror(errno));
        warned_ = true;
    }

    Trace trace_;
    Caches caches_;
    Nodes nodes_;
    unsigned every_;
    Identity scene_ = 0;
    bool heard_ = true, warned_ = false;
    Vector<EventListener*> events_;
};

inline std::unique_ptr<Recording>& current() {
    static std::unique_ptr<Recording> recording;
    return recording;
}

} // namespace detail

// stop ends the trace, as a clean exit does. A phone kills its games, so call it there.
inline void stop() {
    if (detail::current()) detail::current()->end();
    detail::current().reset();
}

// mark names this moment in reports. It also looks at the game now, so a mark between a load
// and a purge in one frame puts them in their true order.
inline void mark(const std::string& label) {
    if (detail::current()) detail::current()->mark(label);
}

// start begins a trace, replacing the file. It logs why and returns false if it cannot write.
inline bool start(Options options = Options()) {
    stop();
    if (options.path.empty()) options.path = cocos2d::FileUtils::getInstance()->getWritablePath() + "atlas-trace.jsonl";
#ifdef _WIN32
    std::u16string wide;
    cocos2d::StringUtils::UTF8ToUTF16(options.path, wide);
    std::FILE* file = _wfopen(reinterpret_cast<const wchar_t*>(wide.c_str()), L"wb");
#else
    std::FILE* file = std::fopen(options.path.c_str(), "wb");
#endif
    detail::report((file ? "writing " : "cannot write ") + options.path);
    if (!file) return false;
    auto recording = new detail::Recording(file, options.every);
    detail::current().reset(recording);
    recording->listenToFrames();
    // The one moment at which the old scene and the new one both exist.
    recording->listen("director_before_set_next_scene", [recording] { recording->sample(); });
    recording->listen("director_reset", stop);
    return true;
}

} // namespace AtlasRecorder
