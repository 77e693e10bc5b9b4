// play ASSETS EVENTS IDLE INTERVAL BUDGET KEEP_UNDRAWN [TRACE]
// Plays a case with the collector, and prints what that did. cases_test.go describes both tables.
#include <iostream>

#include "AtlasCollector.h"
#include "AtlasRecorder.h"

using namespace cocos2d;

static std::map<std::string, Node*> nodes;
static Scene* scene;

static SpriteFrame* lookUp(const std::string& name) {
    SpriteFrame* frame = SpriteFrameCache::getInstance()->getSpriteFrameByName(name);
    if (!frame) std::cout << "miss\t" << Director::getInstance()->getTotalFrames() << '\t' << name << '\n';
    return frame;
}

// The C++ collector cannot see a load of what the engine has cached, so the loads go through its own call.
static void play(const std::string& op, const std::string& node, const std::string& value) {
    SpriteFrameCache* frames = SpriteFrameCache::getInstance();
    TextureCache* textures = Director::getInstance()->getTextureCache();
    if (op == "load_plist" || op == "load_texture" || op == "create_image") AtlasCollector::load(value);
    if (op == "create") nodes[node] = Node::create();
    if (op == "create_image") nodes[node] = Sprite::create(value);
    if (op == "create_sprite") nodes[node] = lookUp(value) ? Sprite::createWithSpriteFrameName(value) : Node::create();
    if (op == "add_child") (value.empty() ? scene : nodes[value])->addChild(nodes[node]);
    if (op == "remove") nodes[node]->removeFromParent();
    if (op == "retain") nodes[node]->retain();
    if (op == "release") nodes[node]->release();
    if (op == "set_sprite" && lookUp(value)) static_cast<Sprite*>(nodes[node])->setSpriteFrame(lookUp(value));
    if (op == "set_visible") nodes[node]->setVisible(value == "true");
    if (op == "replace_scene") Director::getInstance()->replaceScene(scene = Scene::create());
    if (op == "remove_plist") frames->removeSpriteFramesFromFile(value);
    if (op == "remove_sprite_frame") frames->removeSpriteFrameByName(value);
    if (op == "remove_texture") textures->removeTextureForKey(value);
    if (op == "remove_unused_frames") frames->removeUnusedSpriteFrames();
    if (op == "remove_unused_textures") textures->removeUnusedTextures();
    if (op == "preload") AtlasCollector::preload(value);
    if (op == "unload") AtlasCollector::unload(value);
    if (op == "protect") AtlasCollector::protect(value);
    if (op == "unprotect") AtlasCollector::unprotect(value);
    if (op == "set_budget") AtlasCollector::setBudget(std::stoll(value));
}

static void print(const AtlasCollector::Event& e) {
    std::cout << e.what << '\t' << e.frame << '\t' << e.texture << '\t' << e.bytes << '\t' << e.lastUsed << '\n';
}

int main(int argc, char** argv) {
    standin::start(argv[1]);
    Director* director = Director::getInstance();
    AtlasRecorder::Options recording;
    if (argc > 7) recording.path = argv[7], AtlasRecorder::start(recording);
    auto settings = AtlasCollector::Settings().idle(std::stoi(argv[3])).interval(std::stoi(argv[4])).budget(std::stoll(argv[5])).onEvent(print);
    AtlasCollector::start(argv[6] == std::string("true") ? settings.keepUndrawn() : settings);
    director->replaceScene(scene = Scene::create());

    auto rows = standin::readTable(argv[2]);
    auto row = rows.begin();
    director->getEventDispatcher()->addCustomEventListener("director_after_update", [&](EventCustom*) {
        for (; row != rows.end() && std::stoul(row->at(0)) == director->getTotalFrames(); ++row) play(row->at(1), row->at(2), row->at(3));
    });
    while (row != rows.end()) standin::runFrame();
    AtlasRecorder::stop();
    standin::runFrame(); // a frame's collection runs as the next begins
    AtlasCollector::Stats stats = AtlasCollector::stats();
    standin::check(stats.bytes == standin::gpuBytes(), "the collector's bytes are not the GPU's");
    std::cout << "bytes\t" << stats.peakBytes << '\t' << stats.bytes << '\n';
}
