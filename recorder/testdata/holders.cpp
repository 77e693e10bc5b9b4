// holders ASSETS TRACE records a game in which an animation cache, a tile map and a font hold textures.
#include "AtlasRecorder.h"

using namespace cocos2d;

static Texture2D* newFontPage() {
    Image image;
    image.initWithImageFile("res/level.png");
    auto page = new Texture2D;
    page->initWithImage(&image, Texture2D::PixelFormat::RGBA8888);
    return page;
}

int main(int, char** argv) {
    standin::start(argv[1]);
    AtlasRecorder::Options options;
    options.path = argv[2];
    AtlasRecorder::start(options);

    Scene* scene = Scene::create();
    Director::getInstance()->replaceScene(scene);
    SpriteFrameCache::getInstance()->addSpriteFramesWithFile("res/boss.plist");
    Animation* flap = Animation::create();
    flap->addSpriteFrame(SpriteFrameCache::getInstance()->getSpriteFrameByName("owl_1.png"));
    AnimationCache::getInstance()->addAnimation(flap, "flap");
    scene->addChild(autoreleased(new experimental::TMXLayer(Director::getInstance()->getTextureCache()->addImage("res/sky.jpg"))));
    Label* label = autoreleased(new Label);
    label->font.pages = {{0, newFontPage()}, {1, newFontPage()}, {2, newFontPage()}};
    scene->addChild(label);
    for (int frame = 0; frame < 5; frame++) standin::runFrame();
} // the trace gets its end as the program exits
