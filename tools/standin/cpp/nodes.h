// Nodes. Only plain nodes, sprites and scenes do anything; the other classes are there to be named.
#pragma once

#include "textures.h"

namespace cocos2d {

struct BlendFunc {
    bool operator==(const BlendFunc& other) const { return src == other.src && dst == other.dst; }
    static const BlendFunc ADDITIVE, ALPHA_PREMULTIPLIED, ALPHA_NON_PREMULTIPLIED;
    GLenum src, dst;
};
const BlendFunc BlendFunc::ADDITIVE{0x302, 1}, BlendFunc::ALPHA_PREMULTIPLIED{1, 0x303}, BlendFunc::ALPHA_NON_PREMULTIPLIED{0x302, 0x303};

struct BlendProtocol { virtual ~BlendProtocol() {} };
struct TextureProtocol : BlendProtocol { virtual Texture2D* getTexture() const = 0; };

class Node : public Ref {
public:
    static Node* create() { return autoreleased(new Node); }
    ~Node() {
        for (Node* child : children_) child->parent_ = nullptr;
    }

    void addChild(Node* child) { children_.pushBack(child), child->parent_ = this; }
    void removeFromParent() {
        Node* parent = parent_;
        parent_ = nullptr;
        if (parent) parent->children_.eraseObject(this);
    }
    void setVisible(bool visible) { visible_ = visible; }
    void setPosition(float x, float y) { transform_.m[12] = x, transform_.m[13] = y; }

    const Vector<Node*>& getChildren() const { return children_; }
    bool isVisible() const { return visible_; }
    bool isRunning() const;
    std::string getName() const { return ""; }
    Vec2 getPosition() const { return {transform_.m[12], transform_.m[13]}; }
    const Mat4& getNodeToParentTransform() const { return transform_; }
    int getLocalZOrder() const { return 0; }
    float getGlobalZOrder() const { return 0; }

protected:
    std::function<void()> _onExitTransitionDidStartCallback;

private:
    Node* parent_ = nullptr;
    Vector<Node*> children_;
    Mat4 transform_{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}};
    bool visible_ = true;
};

class Sprite : public Node, public TextureProtocol {
public:
    static Sprite* create(const std::string& path) { return createWithTexture(the<TextureCache>().addImage(path)); }
    static Sprite* createWithTexture(Texture2D* texture) {
        auto sprite = autoreleased(new Sprite);
        hold(sprite->texture_, texture);
        sprite->_rect.size = texture->getContentSize();
        return sprite;
    }
    static Sprite* createWithSpriteFrameName(const std::string& name) {
        auto sprite = autoreleased(new Sprite);
        sprite->setSpriteFrame(SpriteFrameCache::getInstance()->getSpriteFrameByName(name));
        return sprite;
    }
    ~Sprite() { hold(_spriteFrame, nullptr), hold(texture_, nullptr); }

    void setSpriteFrame(SpriteFrame* frame) { hold(_spriteFrame, frame), hold(texture_, frame->getTexture()), _rect = frame->getRect(); }
    Texture2D* getTexture() const override { return texture_; }
    const Rect& getTextureRect() const { return _rect; }
    const Size& getContentSize() const { return _rect.size; }
    const BlendFunc& getBlendFunc() const { return _blendFunc; }
    Color3B getDisplayedColor() const { return _displayedColor; }
    int getDisplayedOpacity() const { return _displayedOpacity; }
    bool isFlippedX() const { return _flippedX; }
    bool isFlippedY() const { return _flippedY; }
    const void* getGLProgramState() const { return nullptr; }

protected:
    SpriteFrame* _spriteFrame = nullptr;
    Rect _rect;
    Size _contentSize{};
    Color3B _displayedColor{255, 255, 255};
    BlendFunc _blendFunc = BlendFunc::ALPHA_PREMULTIPLIED;
    unsigned char _displayedOpacity = 255;
    float _globalZOrder = 0;
    bool _insideBounds = true, _flippedX = false, _flippedY = false;

private:
    Texture2D* texture_ = nullptr;
};

struct Camera : Node {};

struct Scene : Node {
    static Scene* create() { return autoreleased(new Scene); }
    Camera* getDefaultCamera() const { return nullptr; }
};

struct FontAtlas {
    const std::unordered_map<ssize_t, Texture2D*>& getTextures() const { return pages; }
    std::unordered_map<ssize_t, Texture2D*> pages;
};

class Label : public Node {
public:
    FontAtlas* getFontAtlas() { return &font; }
    FontAtlas font;

protected:
    Sprite* _textSprite = nullptr;
};

class TransitionScene : public Scene {
public:
    Scene* getInScene() const { return nullptr; }

protected:
    Scene* _outScene = nullptr;
};

class ProtectedNode : public Node {
protected:
    Vector<Node*> _protectedChildren;
};

struct DrawNode : Node {};
struct ProgressTimer : Node { Sprite* getSprite() const { return nullptr; } };
struct RenderTexture : Node { Sprite* getSprite() const { return nullptr; } };
struct ClippingNode : Node { Node* getStencil() const { return nullptr; } };

namespace ui {
struct Layout : ProtectedNode { bool isClippingEnabled() const { return false; } };
} // namespace ui

namespace experimental {
class TMXLayer : public Node {
public:
    explicit TMXLayer(Texture2D* tiles) { hold(_texture, tiles); }
    ~TMXLayer() { hold(_texture, nullptr); }

protected:
    Texture2D* _texture = nullptr;
};
} // namespace experimental
} // namespace cocos2d
