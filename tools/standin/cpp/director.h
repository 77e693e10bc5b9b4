// Events, the scheduler, the render queue and the frame. Drawing a texture that has no pixels is a fault.
#pragma once

#include "nodes.h"

namespace cocos2d {

struct EventCustom {};

struct EventListener : Ref {
    std::string event;
    std::function<void(EventCustom*)> call;
};

struct EventListenerCustom {
    static EventListener* create(const std::string& event, const std::function<void(EventCustom*)>& call) {
        auto listener = autoreleased(new EventListener);
        listener->event = event, listener->call = call;
        return listener;
    }
};

class EventDispatcher {
public:
    void addEventListenerWithFixedPriority(EventListener* listener, int) { listeners_.pushBack(listener); }
    EventListener* addCustomEventListener(const std::string& event, const std::function<void(EventCustom*)>& call) {
        listeners_.pushBack(EventListenerCustom::create(event, call));
        return listeners_.back();
    }
    void removeEventListener(EventListener* listener) { listener->retain(), listeners_.eraseObject(autoreleased(listener)); }
    void setEnabled(bool enabled) { enabled_ = enabled; }
    void dispatchCustomEvent(const std::string& event) {
        for (EventListener* listener : std::vector<EventListener*>(listeners_)) {
            if (enabled_ && listeners_.contains(listener) && listener->event == event) listener->call(nullptr);
        }
    }

private:
    Vector<EventListener*> listeners_;
    bool enabled_ = true;
};

struct Scheduler {
    void schedule(const std::function<void(float)>& call, void* target, float, bool, const std::string&) { timers.emplace_back(target, call); }
    void unscheduleAllForTarget(void* target) {
        for (auto& timer : timers) {
            if (timer.first == target) timer = {nullptr, [](float) {}};
        }
    }
    std::vector<std::pair<void*, std::function<void(float)>>> timers;
};

struct CustomCommand {
    void init(float) {}
    std::function<void()> func;
};

class Renderer {
public:
    void addCommand(CustomCommand* command, int) { commands_.push_back(command); }

    // As in the engine, a draw command has its texture's GL name from the time of the visit.
    void visit(Node* node) {
        if (!node->isVisible()) return;
        if (auto sprite = dynamic_cast<Sprite*>(node)) draws_.emplace_back(sprite->getTexture()->getName(), sprite->getTexture());
        for (Node* child : node->getChildren()) visit(child);
    }

    void render() {
        for (CustomCommand* command : commands_) command->func();
        for (const auto& draw : draws_) {
            Texture2D* texture = draw.second;
            long whole = texture->getPixelsWide() * texture->getPixelsHigh() * texture->getBitsPerPixelForFormat() / 8;
            standin::check(the<standin::GPU>()[draw.first].bytes == whole, "drew " + texture->getPath() + " without its pixels");
        }
        commands_.clear(), draws_.clear();
    }

private:
    std::vector<CustomCommand*> commands_;
    std::vector<std::pair<GLuint, Texture2D*>> draws_;
};

class Director {
public:
    enum class Projection { _2D, _3D };

    static Director* getInstance() { return &the<Director>(); }
    TextureCache* getTextureCache() { return &the<TextureCache>(); }
    EventDispatcher* getEventDispatcher() { return &the<EventDispatcher>(); }
    Scheduler* getScheduler() { return &the<Scheduler>(); }
    Renderer* getRenderer() { return &the<Renderer>(); }

    Scene* getRunningScene() const { return running_; }
    Node* getNotificationNode() const { return nullptr; }
    unsigned getTotalFrames() const { return frames_; }
    double getAnimationInterval() const { return 1.0 / 60; }
    float getContentScaleFactor() const { return 1; }
    Size getWinSize() const { return {480, 320}; }
    Size getVisibleSize() const { return getWinSize(); }
    Vec2 getVisibleOrigin() const { return {}; }
    Projection getProjection() const { return Projection::_2D; }

    void replaceScene(Scene* scene) {
        _scenesStack.clear();
        _scenesStack.pushBack(_nextScene = scene);
    }

    void mainLoop() {
        getEventDispatcher()->dispatchCustomEvent("director_before_update");
        for (const auto& timer : decltype(Scheduler::timers)(getScheduler()->timers)) timer.second(0);
        getEventDispatcher()->dispatchCustomEvent("director_after_update");
        getEventDispatcher()->dispatchCustomEvent("director_before_draw");
        if (_nextScene) {
            getEventDispatcher()->dispatchCustomEvent("director_before_set_next_scene");
            hold(running_, _nextScene), _nextScene = nullptr;
        }
        if (running_) getRenderer()->visit(running_);
        getRenderer()->render();
        getEventDispatcher()->dispatchCustomEvent("director_after_draw");
        frames_++;
        the<AutoreleasePool>().clear();
    }

protected:
    Vector<Scene*> _scenesStack;
    Scene* _nextScene = nullptr;

private:
    Scene* running_ = nullptr;
    unsigned frames_ = 0;
};

inline bool Node::isRunning() const { return parent_ ? parent_->isRunning() : this == Director::getInstance()->getRunningScene(); }
} // namespace cocos2d

// What a test program calls, beside the engine's own API.
namespace standin {
inline void start(const std::string& assets) {
    for (const auto& row : readTable(assets)) the<Disk>()[root + row[1]].push_back(row);
}

inline void runFrame() { cocos2d::Director::getInstance()->mainLoop(); }

inline long gpuBytes() {
    long bytes = 0;
    for (const auto& entry : the<GPU>()) bytes += entry.second.bytes;
    return bytes;
}

// loseContext is what Android's renderer does when it gets a new GL context.
inline void loseContext() {
    the<GPU>().clear();
    cocos2d::VolatileTextureMgr::reloadAllTextures();
    the<cocos2d::EventDispatcher>().dispatchCustomEvent("event_renderer_recreated");
}

// snapshot draws a node at once, as through a RenderTexture.
inline void snapshot(cocos2d::Node* node) {
    the<cocos2d::Renderer>().visit(node);
    the<cocos2d::EventDispatcher>().dispatchCustomEvent("director_projection_changed");
    the<cocos2d::Renderer>().render();
}
} // namespace standin
