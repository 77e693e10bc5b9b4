// AtlasRecorder writes a trace of a running cocos2d-x 3.x game for `atlas gc-report`.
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
#include <cerrno>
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
#include "2d/CCFontAtlas.h"

namespace AtlasRecorder {

struct Options {
    std::string path; // the trace; by default atlas-trace.jsonl in the writable folder
    int every = 1;    // look at the nodes every so many frames, and whenever a cache or the scene changes
};

namespace detail {
using namespace cocos2d;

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
#undef ATLAS_RECORDER_PEEK

// In early versions a sprite does not keep its frame.
struct HeldFrame : Sprite {
    template <class Self = HeldFrame, class = decltype(&Self::_spriteFrame)>
    static SpriteFrame* of(Sprite* sprite) { return sprite->*(&Self::_spriteFrame); }
    static SpriteFrame* of(Node*) { return nullptr; }
};

using FrameMap = Map<std::string, SpriteFrame*>;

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

#if COCOS2D_VERSION >= 0x00031701
struct FrameCache : SpriteFrameCache {
    using Index = PlistFramesCache;
    static Index& index() { return getInstance()->*(&FrameCache::_spriteFramesCache); }
};
ATLAS_RECORDER_EXPOSE(IndexFrames, FrameCache::Index, _spriteFrames, FrameMap);
ATLAS_RECORDER_EXPOSE(IndexPlists, FrameCache::Index, _indexFrame2plist, std::unordered_map<std::string, std::string>);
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

// PlistFinder tells which plist added a cached frame; "" if none did.
#if COCOS2D_VERSION >= 0x00031701
inline const FrameMap& cachedFrames() { return FrameCache::index().*exposed(IndexFrames()); }

struct PlistFinder {
    std::string find(const std::string& frame) {
        const auto& plists = FrameCache::index().*exposed(IndexPlists());
        auto found = plists.find(frame);
        return found == plists.end() || found->second.compare(0, 3, "by#") == 0 ? "" : found->second;
    }
};
#else
inline const FrameMap& cachedFrames() { return FrameCache::frames(); }

// These versions keep no index, so each loaded plist is read once more.
struct PlistFinder {
    std::map<std::string, std::set<std::string>> names;

    std::string find(const std::string& frame) {
        for (const auto& plist : FrameCache::plists()) {
            if (!names.count(plist)) read(plist, names[plist]);
            if (names[plist].count(frame)) return plist;
        }
        return "";
    }
    static void read(const std::string& plist, std::set<std::string>& into) {
        Value frames = FileUtils::getInstance()->getValueMapFromFile(plist)["frames"];
        if (frames.getType() != Value::Type::MAP) return;
        for (const auto& entry : frames.asValueMap()) into.insert(entry.first);
    }
};
#endif

// Identity tells objects apart even when a new one gets a dead one's address. 0 is no object.
using Identity = std::uintptr_t;

inline Identity identify(const Ref* object) {
#if CC_ENABLE_SCRIPT_BINDING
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
        explicit Line(std::FILE* file) : file_(file) {}
        Line(Line&& other) : file_(other.file_) { other.file_ = nullptr; }
        ~Line() {
            if (file_) std::fputs("}\n", file_);
        }
        Line& text(const char* key, const std::string& value) {
            std::fprintf(file_, ",\"%s\":\"%s\"", key, escape(value).c_str());
            return *this;
        }
        Line& flag(const char* key, bool value) {
            std::fprintf(file_, ",\"%s\":%s", key, value ? "true" : "false");
            return *this;
        }
        Line& shape(Texture2D* texture) {
            std::fprintf(file_, ",\"width\":%d,\"height\":%d", texture->getPixelsWide(), texture->getPixelsHigh());
            const char* format = formatName(texture->getPixelFormat());
            return format ? text("pixelFormat", format) : *this;
        }

    private:
        std::FILE* file_;
    };

    explicit Trace(std::FILE* file) : file_(file, std::fclose), first_(Director::getInstance()->getTotalFrames()) {
        int fps = static_cast<int>(1 / Director::getInstance()->getAnimationInterval() + 0.5);
        std::fprintf(file, "{\"trace\":1,\"fps\":%d}\n", fps);
    }
    unsigned frame() const { return Director::getInstance()->getTotalFrames() - first_; }
    Line event(const char* op) {
        std::fprintf(file_.get(), "{\"frame\":%u,\"op\":\"%s\"", frame(), op);
        return Line(file_.get());
    }
    Line event(const char* op, const std::string& node) { return std::move(event(op).text("node", node)); }
    std::string newId(const std::string& name) { return name + StringUtils::format("#%u", ++serial_); }
    bool flush() { return std::fflush(file_.get()) == 0; }

private:
    // A name may be in GBK, or cut in mid-character, but the trace must be UTF-8.
    static std::string escape(const std::string& text) {
        static const char hex[] = "0123456789abcdef";
        std::string out;
        for (size_t i = 0; i < text.size();) {
            auto c = static_cast<unsigned char>(text[i]);
            size_t length = c < 0x20 ? 0 : characterLength(reinterpret_cast<const unsigned char*>(text.c_str()) + i);
            if (c == '"' || c == '\\') out += '\\';
            if (length) out.append(text, i, length);
            else out += {'\\', 'u', '0', '0', hex[c >> 4], hex[c & 15]};
            i += length ? length : 1;
        }
        return out;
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
    static const char* formatName(Texture2D::PixelFormat format) {
        using Format = Texture2D::PixelFormat;
        switch (format) {
        case Format::RGBA8888: return "RGBA8888";
        case Format::BGRA8888: return "BGRA8888";
        case Format::RGB888: return "RGB888";
        case Format::RGB565: return "RGB565";
        case Format::RGBA4444: return "RGBA4444";
        case Format::RGB5A1: return "RGB5A1";
        case Format::AI88: return "AI88";
        case Format::A8: return "A8";
        case Format::I8: return "I8";
        default: return nullptr;
        }
    }

    std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
    unsigned first_, serial_ = 0;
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
            } else if (known.holder.empty() && trace_.frame() > known.heldSince) {
                known.holder = trace_.newId("unseen holder");
                trace_.event("create", known.holder).text("texture", known.path);
                trace_.event("retain", known.holder);
            }
        }
    }

private:
    struct Frame {
        std::string name;
        Identity texture;
    };

    static const std::unordered_map<std::string, Texture2D*>& cachedTextures() {
        return CachedTextures::of(Director::getInstance()->getTextureCache());
    }
    static Identity mix(const Ref* object) { return identify(object) * (identify(object) >> 3 | 1) * 0x9e3779b1u; }

    static std::string relative(const std::string& path) {
        const std::string& root = ResourceRoot::of(FileUtils::getInstance());
        return path.compare(0, root.size(), root) == 0 ? path.substr(root.size()) : path;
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
            if (!texture(identify(entry.second))) added.insert(entry);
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
            if (!frames_.count(identify(entry.second))) added[identify(entry.second)] = entry;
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
    Identity sum_ = 0;
    size_t textureCount_ = 0, frameCount_ = 0;
};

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

    std::string id;             // empty until the trace has it
    Watched* holder = nullptr;  // its parent, or the node that draws it without being its parent
    Watched* parent = nullptr;  // in the trace
    bool onStage = false;       // a child of the trace's scene
    bool ownsStage = false;     // that scene stands for this node, and is not just the one that a transition leaves
    bool retained = false;
    bool visible = true;
    Identity frame = 0, texture = 0;
    bool named = false;         // the trace has it on a texture that was cached
};

// Tripwire is the weak reference that the engine lacks. It takes the place of one of a node's
// callbacks, which it passes on, and so is destroyed with the node.
struct Tripwire {
    std::function<void()> callback;
    std::shared_ptr<Watched> watched;

    explicit Tripwire(std::function<void()> original) : callback(std::move(original)) {}
    Tripwire(const Tripwire& other) : callback(other.callback) {} // a copy may outlive the node
    ~Tripwire() {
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
        discover();
        auto sceneOps = followScene();
        for (const auto& w : all_) detach(*w, !sceneOps.empty());
        bury();
        for (const char* op : sceneOps) trace_.event(op);
        caches_.sync();
        for (const auto& w : all_) show(*w);
        for (const auto& w : all_) attach(*w);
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
        Tripwire* wire = slot.target<Tripwire>();
        if (!wire) {
            slot = Tripwire(slot);
            wire = slot.target<Tripwire>();
        }
        if (wire->watched.use_count() > 1) return wire->watched.get(); // else new, or an earlier recording's
        auto w = wire->watched = std::make_shared<Watched>();
        w->node = node;
        w->sprite = dynamic_cast<Sprite*>(node);
        w->label = dynamic_cast<Label*>(node);
        w->textured = w->label ? nullptr : dynamic_cast<TextureProtocol*>(node); // in 3.3, asking a label may crash
        w->widget = dynamic_cast<ProtectedNode*>(node);
        w->timer = dynamic_cast<ProgressTimer*>(node);
        w->target = dynamic_cast<RenderTexture*>(node);
        w->clipper = dynamic_cast<ClippingNode*>(node);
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
        for (size_t i = 0; i < all_.size(); i++) { // all_ grows meanwhile
            Watched* w = all_[i].get();
            if (!w->node) continue;
            auto adopt = [&](Node* part) {
                if (part) watch(part)->holder = w;
            };
            // A scroll view's own getChildren answers for its inner container.
            for (Node* child : w->node->Node::getChildren()) adopt(child);
            if (w->widget) {
                for (Node* child : ProtectedChildren::of(w->widget)) adopt(child);
            }
            if (w->label) adopt(TextSprite::of(w->label));
            if (w->timer) adopt(w->timer->getSprite());
            if (w->target) adopt(w->target->getSprite());
            if (w->clipper) adopt(w->clipper->getStencil());
        }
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
        } else if (w.parent == w.holder) {
            return;
        }
        trace_.event("retain", w.id);
        trace_.event("remove", w.id);
        w.parent = nullptr;
        w.onStage = false;
        w.retained = true;
    }

    void bury() {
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
        if (!w.label || !w.label->getFontAtlas()) return nullptr;
        const auto& pages = w.label->getFontAtlas()->getTextures();
        return pages.count(0) ? pages.at(0) : nullptr;
    }

    std::string newId(Node* node) {
        std::string name = node->getName();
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
        Caches::Texture* cached = caches_.texture(identify(texture));
        if (w.id.empty() || w.frame != identify(frame) || w.texture != identify(texture)) dress(w, frame, texture, cached);
        if (cached) cached->shown = true;
        if (texture && !(cached && w.named)) useUncached(w, texture);
        if (w.visible != w.node->isVisible()) trace_.event("set_visible", w.id).flag("visible", w.visible = !w.visible);
    }

    // dress writes what a node shows: a frame by name where the cache has it, else just the texture.
    void dress(Watched& w, SpriteFrame* frame, Texture2D* texture, const Caches::Texture* cached) {
        const std::string* name = caches_.frameName(identify(frame));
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
            told = true; // a nameless frame on the same texture
        } else if (w.named) {
            trace_.event("set_texture", w.id);
        }
        if (cached && !told) trace_.event("set_texture", w.id).text("texture", cached->path);
        w.frame = identify(frame);
        w.texture = identify(texture);
        w.named = cached || told;
    }

    void useUncached(Watched& w, Texture2D* texture) {
        Uncached& entry = uncached_[w.texture];
        entry.texture = texture;
        if (!entry.user) entry.user = &w;
        if (w.named) entry.counted = true;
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
                trace_.event("create_texture", entry.id).shape(entry.texture);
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

    void attach(Watched& w) {
        if (w.parent || w.onStage) return;
        w.parent = w.holder;
        w.onStage = belongsOnStage(w);
        w.ownsStage = !scenes_.empty() && scenes_.back() == &w;
        if (w.parent) trace_.event("add_child", w.id).text("parent", w.parent->id);
        if (w.onStage) trace_.event("add_child", w.id);
        bool loose = !w.parent && !w.onStage;
        if (loose != w.retained) trace_.event(loose ? "retain" : "release", w.id);
        w.retained = loose;
    }

    Trace& trace_;
    Caches& caches_;
    std::vector<std::shared_ptr<Watched>> all_; // oldest first
    std::vector<Watched*> scenes_;              // the running one last; null where destroyed
    std::map<Identity, Uncached> uncached_;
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
        trace_.event("end");
    }

private:
    void flush() {
        if (trace_.flush() || warned_) return;
        cocos2d::log("AtlasRecorder: the trace is incomplete: %s", std::strerror(errno));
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

// stop ends the trace. It is optional: the file is complete after every frame.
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
    cocos2d::log("AtlasRecorder: %s %s", file ? "writing" : "cannot write", options.path.c_str());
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
