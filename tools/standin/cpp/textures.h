// OpenGL's textures, and the engine's textures, frames and caches.
#pragma once

#include "base.h"

using GLuint = unsigned;
using GLenum = unsigned;
using GLint = int;
using GLsizei = int;
enum {
    GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER, GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_LINEAR, GL_CLAMP_TO_EDGE, GL_REPEAT,
    GL_RGBA, GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT_4_4_4_4, GL_UNPACK_ALIGNMENT
};

namespace standin {
struct GPUTexture {
    long bytes = 0;
    std::map<GLenum, GLint> parameters{{GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE}};
};
struct GPU : std::map<GLuint, GPUTexture> {
    GLuint bound = 0, lastName = 0;
};
} // namespace standin

inline void glGenTextures(int, GLuint* name) { *name = ++standin::the<standin::GPU>().lastName; }
inline standin::GPUTexture& boundTexture() { return standin::the<standin::GPU>()[standin::the<standin::GPU>().bound]; }
inline void glTexImage2D(GLenum, int level, GLenum, int width, int height, int, GLenum, GLenum type, const void*) {
    if (level == 0) boundTexture().bytes = width * height > 1 ? width * height * (type == GL_UNSIGNED_BYTE ? 4 : 2) : 0;
}
inline void glCompressedTexImage2D(GLenum, int, GLenum, int, int, int, GLsizei length, const void*) { boundTexture().bytes = length; }
inline void glGetTexParameteriv(GLenum, GLenum which, GLint* value) { *value = boundTexture().parameters[which]; }
inline void glPixelStorei(GLenum, int) {}
inline void glGenerateMipmap(GLenum) {}

namespace cocos2d {
namespace GL {
inline void bindTexture2D(GLuint name) { the<standin::GPU>().bound = name; }
} // namespace GL

class GLProgram : public Ref {
public:
    enum { UNIFORM_MAX = 1, SHADER_NAME_POSITION_TEXTURE };

protected:
    GLuint _program = 0;
    GLint _builtInUniforms[UNIFORM_MAX] = {}, _flags = 0;
};

struct GLProgramCache {
    static GLProgramCache* getInstance() { return &the<GLProgramCache>(); }
    GLProgram* getGLProgram(int) { return &the<GLProgram>(); }
};

class Image;

class Texture2D : public Ref {
public:
    enum class PixelFormat { RGBA8888, RGBA4444, BGRA8888, RGB888, RGB565, RGB5A1, AI88, A8, I8 };
    struct PixelFormatInfo { GLenum internalFormat, format, type; bool compressed; };
    struct TexParams { GLuint minFilter, magFilter, wrapS, wrapT; };

    static const std::map<PixelFormat, PixelFormatInfo>& getPixelFormatInfoMap() {
        static const std::map<PixelFormat, PixelFormatInfo> formats{
            {PixelFormat::RGBA8888, {GL_RGBA, GL_RGBA, GL_UNSIGNED_BYTE, false}},
            {PixelFormat::RGBA4444, {GL_RGBA, GL_RGBA, GL_UNSIGNED_SHORT_4_4_4_4, false}}};
        return formats;
    }
    static void setDefaultAlphaPixelFormat(PixelFormat format) { the<PixelFormat>() = format; }

    ~Texture2D();
    bool initWithImage(Image* image, PixelFormat format);
    void releaseGLTexture() { the<standin::GPU>().erase(_name), _name = 0; }
    void setGLProgram(GLProgram* program) { hold(program_, program); }
    void setTexParameters(const TexParams& wanted) { the<standin::GPU>()[_name].parameters[GL_TEXTURE_WRAP_S] = wrap = wanted.wrapS; }

    GLuint getName() const { return _name; }
    std::string getPath() const { return path_; }
    int getPixelsWide() const { return width_; }
    int getPixelsHigh() const { return height_; }
    Size getContentSize() const { return {float(width_), float(height_)}; }
    PixelFormat getPixelFormat() const { return format_; }
    unsigned getBitsPerPixelForFormat() const { return format_ == PixelFormat::RGBA4444 ? 16 : 32; }
    bool hasMipmaps() const { return false; }
    bool hasPremultipliedAlpha() const { return true; }
    Texture2D* getAlphaTexture() const { return nullptr; }

    GLuint wrap = GL_CLAMP_TO_EDGE; // as VolatileTexture keeps it

protected:
    GLuint _name = 0;

private:
    static PixelFormat convertDataToFormat(const unsigned char*, ssize_t, PixelFormat, PixelFormat to, unsigned char**, ssize_t*) { return to; }

    std::string path_;
    int width_ = 0, height_ = 0;
    PixelFormat format_ = PixelFormat::RGBA8888;
    GLProgram* program_ = nullptr;
};

class Image {
public:
    struct Level { unsigned char* address; int len; };

    bool initWithImageFile(const std::string& file) {
        if (!FileUtils::getInstance()->isFileExist(file)) return false;
        row_ = the<standin::Disk>().at(path = FileUtils::getInstance()->fullPathForFilename(file))[0];
        return true;
    }
    int getWidth() const { return std::stoi(row_[2]); }
    int getHeight() const { return std::stoi(row_[3]); }
    int getNumberOfMipmaps() const { return 0; }
    Level* getMipmaps() const { return nullptr; }
    unsigned char* getData() const { return nullptr; }
    ssize_t getDataLen() const { return 0; }
    bool isCompressed() const { return false; }
    Texture2D::PixelFormat getRenderFormat() const { return Texture2D::PixelFormat::RGBA8888; }

    std::string path;

private:
    standin::Fields row_;
};

inline bool Texture2D::initWithImage(Image* image, PixelFormat format) {
    releaseGLTexture();
    path_ = image->path, width_ = image->getWidth(), height_ = image->getHeight(), format_ = format;
    glGenTextures(1, &_name);
    GL::bindTexture2D(_name);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, width_, height_, 0, GL_RGBA, getPixelFormatInfoMap().at(format).type, nullptr);
    setGLProgram(&the<GLProgram>());
    return true;
}

struct VolatileTextureMgr : std::map<Texture2D*, std::string> {
    static void addImageTexture(Texture2D* texture, const std::string& file) { the<VolatileTextureMgr>()[texture] = file; }
    static void reloadAllTextures() {
        for (const auto& entry : the<VolatileTextureMgr>()) {
            Image image;
            entry.first->releaseGLTexture();
            if (entry.second.empty() || !image.initWithImageFile(entry.second)) continue;
            image.path.clear(); // the engine decodes the file's bytes
            entry.first->initWithImage(&image, entry.first->getPixelFormat());
            entry.first->setTexParameters({GL_LINEAR, GL_LINEAR, entry.first->wrap, entry.first->wrap});
        }
    }
};

inline Texture2D::~Texture2D() {
    the<VolatileTextureMgr>().erase(this);
    releaseGLTexture();
    setGLProgram(nullptr);
}

class TextureCache {
public:
    static std::string getETC1AlphaFileSuffix() { return "@alpha"; }
    Texture2D* getTextureForKey(const std::string& path) const {
        auto found = _textures.find(FileUtils::getInstance()->fullPathForFilename(path));
        return found == _textures.end() ? nullptr : found->second;
    }
    Texture2D* addImage(const std::string& path) {
        Image image;
        if (getTextureForKey(path) || !image.initWithImageFile(path)) return getTextureForKey(path);
        auto texture = _textures[image.path] = new Texture2D;
        texture->initWithImage(&image, the<Texture2D::PixelFormat>());
        VolatileTextureMgr::addImageTexture(texture, image.path);
        return texture;
    }
    void addImageAsync(const std::string& path, const std::function<void(Texture2D*)>& done) { done(addImage(path)); }
    void removeTextureForKey(const std::string& path) {
        if (Texture2D* texture = getTextureForKey(path)) _textures.erase(texture->getPath()), texture->release();
    }
    void removeUnusedTextures() {
        for (const auto& entry : decltype(_textures)(_textures)) {
            if (entry.second->getReferenceCount() == 1) removeTextureForKey(entry.first);
        }
    }

protected:
    std::unordered_map<std::string, Texture2D*> _textures;
};

class SpriteFrame : public Ref {
public:
    SpriteFrame(Texture2D* texture, Rect rect) : rect_(rect) { hold(_texture, texture); }
    ~SpriteFrame() { hold(_texture, nullptr); }
    Texture2D* getTexture() const { return _texture; }
    const Rect& getRect() const { return rect_; }
    const Size& getOriginalSize() const { return rect_.size; }

protected:
    Texture2D* _texture = nullptr;
    Rect rect_;
};

class SpriteFrameCache {
protected:
    class PlistFramesCache {
        friend class SpriteFrameCache;
        Map<std::string, SpriteFrame*> _spriteFrames;
        std::unordered_map<std::string, std::string> _indexFrame2plist;
        std::unordered_map<std::string, bool> _isPlistFull;
    };
    PlistFramesCache _spriteFramesCache;

public:
    static SpriteFrameCache* getInstance() { return &the<SpriteFrameCache>(); }
    SpriteFrame* getSpriteFrameByName(const std::string& name) { return frames().at(frames().count(name) || !aliases_.count(name) ? name : aliases_[name]); }

    void addSpriteFramesWithFile(const std::string& plist) {
        if (_spriteFramesCache._isPlistFull[plist]) return;
        const auto& rows = the<standin::Disk>().at(FileUtils::getInstance()->fullPathForFilename(plist));
        Texture2D* texture = the<TextureCache>().addImage(FileUtils::getInstance()->fullPathFromRelativeFile(rows[0][2], plist));
        for (const auto& row : rows) {
            if (row[0] != "frame" || frames().count(row[2])) continue;
            Rect rect(std::stof(row[3]), std::stof(row[4]), std::stof(row[5]), std::stof(row[6]));
            hold(frames()[row[2]], autoreleased(new SpriteFrame(texture, rect)));
            _spriteFramesCache._indexFrame2plist[row[2]] = plist;
            for (size_t i = 7; i < row.size(); i++) aliases_[row[i]] = row[2];
        }
        _spriteFramesCache._isPlistFull[plist] = true;
    }

    void removeSpriteFrameByName(const std::string& name) {
        if (frames().count(name)) _spriteFramesCache._isPlistFull[_spriteFramesCache._indexFrame2plist[name]] = false;
        frames().drop(name);
    }
    void removeSpriteFramesFromFile(const std::string& plist) {
        ValueMap sheet = FileUtils::getInstance()->getValueMapFromFile(plist);
        for (const auto& entry : sheet["frames"].asValueMap()) removeSpriteFrameByName(entry.first);
    }
    void removeSpriteFramesFromTexture(Texture2D* texture) { removeIf([=](SpriteFrame* frame) { return frame->getTexture() == texture; }); }
    void removeUnusedSpriteFrames() { removeIf([](SpriteFrame* frame) { return frame->getReferenceCount() == 1; }); }

private:
    Map<std::string, SpriteFrame*>& frames() { return _spriteFramesCache._spriteFrames; }
    void removeIf(const std::function<bool(SpriteFrame*)>& goes) {
        for (const auto& entry : std::map<std::string, SpriteFrame*>(frames())) {
            if (goes(entry.second)) removeSpriteFrameByName(entry.first);
        }
    }
    std::map<std::string, std::string> aliases_;
};

struct AnimationFrame : Ref {
    ~AnimationFrame() { hold(frame, nullptr); }
    SpriteFrame* getSpriteFrame() const { return frame; }
    SpriteFrame* frame = nullptr;
};

struct Animation : Ref {
    static Animation* create() { return autoreleased(new Animation); }
    void addSpriteFrame(SpriteFrame* frame) {
        steps.pushBack(autoreleased(new AnimationFrame));
        hold(steps.back()->frame, frame);
    }
    const Vector<AnimationFrame*>& getFrames() const { return steps; }
    Vector<AnimationFrame*> steps;
};

class AnimationCache {
public:
    static AnimationCache* getInstance() { return &the<AnimationCache>(); }
    void addAnimation(Animation* animation, const std::string& name) { hold(_animations[name], animation); }
    void removeAnimation(const std::string& name) { _animations.drop(name); }

private:
    Map<std::string, Animation*> _animations;
};
} // namespace cocos2d
