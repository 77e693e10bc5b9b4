// guarantees ASSETS NAME runs one test of what AtlasCollector.h promises beyond the cases.
// Each begins with the menu's plist loaded as RGBA4444, and evicted. Without a NAME it lists them.
#include <iostream>

#include "AtlasCollector.h"

using namespace cocos2d;

#define CHECK(condition) standin::check(condition, "line " + std::to_string(__LINE__) + ": " #condition)

static const long menuBytes = 512 * 256 * 2, skyBytes = 640 * 360 * 4;
static SpriteFrameCache* frames;
static TextureCache* textures;
static Scene* scene;

static void run(int count) {
    while (count--) standin::runFrame();
}

static Sprite* show(const std::string& name) {
    Sprite* sprite = Sprite::createWithSpriteFrameName(name);
    scene->addChild(sprite);
    return sprite;
}

static int wrapOf(Texture2D* texture) {
    GLint wrap = 0;
    GL::bindTexture2D(texture->getName());
    glGetTexParameteriv(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, &wrap);
    return wrap;
}

static void checkMenuIsBack() {
    Sprite* star = show("star.png");
    run(1);
    CHECK(star->getTexture()->getPixelFormat() == Texture2D::PixelFormat::RGBA4444 && wrapOf(star->getTexture()) == GL_REPEAT);
    CHECK(standin::gpuBytes() == menuBytes && AtlasCollector::stats().reloads == 1);
}

static const std::map<std::string, std::function<void()>> tests = {
    {"a_lookup_gets_its_format_and_filters_back", checkMenuIsBack},
    {"loading_the_plist_again_makes_no_second_copy", [] {
        frames->addSpriteFramesWithFile("res/menu.plist");
        checkMenuIsBack();
    }},
    {"an_asynchronous_load_gets_the_same_texture", [] {
        Texture2D* loaded = nullptr;
        textures->addImageAsync("res/menu.png", [&](Texture2D* texture) { loaded = texture; });
        checkMenuIsBack();
        CHECK(loaded == frames->getSpriteFrameByName("star.png")->getTexture());
    }},
    {"a_purge_reloads_nothing_and_removes_what_it_would", [] {
        frames->removeUnusedSpriteFrames();
        textures->removeUnusedTextures();
        run(2);
        CHECK(!frames->getSpriteFrameByName("star.png") && !textures->getTextureForKey("res/menu.png"));
        CHECK(standin::gpuBytes() == 0 && AtlasCollector::stats().reloads == 0);
    }},
    {"removing_another_textures_frames_reloads_nothing", [] {
        frames->removeSpriteFramesFromTexture(textures->addImage("res/sky.jpg"));
        run(1);
        CHECK(standin::gpuBytes() == skyBytes);
    }},
    {"a_hidden_sprite_keeps_what_the_game_then_removes", [] {
        Sprite* star = show("star.png");
        star->setVisible(false);
        frames->removeSpriteFramesFromFile("res/menu.plist");
        textures->removeTextureForKey("res/menu.png");
        run(10);
        CHECK(standin::gpuBytes() == menuBytes && AtlasCollector::stats().bytes == menuBytes);
    }},
    {"a_cached_animation_holds_its_frames", [] {
        Animation* animation = Animation::create();
        animation->addSpriteFrame(frames->getSpriteFrameByName("star.png"));
        AnimationCache::getInstance()->addAnimation(animation, "twinkle");
        run(10);
        CHECK(standin::gpuBytes() == menuBytes);
        AnimationCache::getInstance()->removeAnimation("twinkle");
        run(2);
        CHECK(standin::gpuBytes() == 0);
    }},
    {"a_snapshot_has_the_pixels_at_once", [] {
        standin::snapshot(Sprite::createWithSpriteFrameName("star.png"));
        CHECK(standin::gpuBytes() == menuBytes);
    }},
    {"a_transition_silences_no_reload", [] {
        Director::getInstance()->getEventDispatcher()->setEnabled(false);
        checkMenuIsBack();
    }},
    {"a_lost_context_reloads_only_what_was_in_memory", [] {
        Sprite* sky = Sprite::create("res/sky.jpg");
        scene->addChild(sky);
        run(1);
        standin::loseContext();
        CHECK(standin::gpuBytes() == skyBytes);
        sky->removeFromParent();
        run(10);
        checkMenuIsBack();
    }},
    {"a_context_lost_in_a_transition_and_after_a_reload", [] {
        Director::getInstance()->getEventDispatcher()->setEnabled(false);
        standin::loseContext();
        checkMenuIsBack();
        standin::loseContext();
        run(1);
        CHECK(standin::gpuBytes() == menuBytes);
    }},
    {"a_warning_collects_at_once", [] {
        show("star.png");
        textures->addImage("res/sky.jpg");
        AtlasCollector::collectNow();
        run(1);
        CHECK(standin::gpuBytes() == menuBytes);
    }},
    {"stop_brings_everything_back", [] {
        AtlasCollector::stop();
        show("star.png");
        run(10);
        CHECK(standin::gpuBytes() == menuBytes);
    }},
    {"a_large_scene_keeps_what_it_draws", [] {
        for (int i = 0; i < 3000; i++) scene->addChild(Node::create());
        for (int i = 0; i < 20; i++) {
            Sprite* star = show("star.png");
            run(1);
            star->removeFromParent();
            run(i % 3);
        }
        CHECK(AtlasCollector::stats().reloads == 1);
    }},
};

int main(int argc, char** argv) {
    standin::start(argv[1]);
    if (argc < 3) {
        for (const auto& test : tests) std::cout << test.first << '\n';
        return 0;
    }
    frames = SpriteFrameCache::getInstance(), textures = Director::getInstance()->getTextureCache();
    AtlasCollector::start(AtlasCollector::Settings().idle(3).interval(1));
    Director::getInstance()->replaceScene(scene = Scene::create());
    Texture2D::setDefaultAlphaPixelFormat(Texture2D::PixelFormat::RGBA4444);
    frames->addSpriteFramesWithFile("res/menu.plist");
    Texture2D::setDefaultAlphaPixelFormat(Texture2D::PixelFormat::RGBA8888);
    textures->getTextureForKey("res/menu.png")->setTexParameters({GL_LINEAR, GL_LINEAR, GL_REPEAT, GL_REPEAT});
    run(5);
    CHECK(standin::gpuBytes() == 0);
    tests.at(argv[2])();
}
