// Reference counts, containers, geometry and files.
#pragma once

#include <sys/types.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <map>
#include <set>
#include <sstream>
#include <string>
#include <unordered_map>
#include <vector>

namespace standin {
inline void check(bool ok, const std::string& fault) {
    if (ok) return;
    std::fprintf(stderr, "%s\n", fault.c_str());
    std::exit(1);
}

template <class Type> Type& the() {
    static Type* instance = new Type();
    return *instance;
}

using Fields = std::vector<std::string>;

inline std::vector<Fields> readTable(const std::string& path) {
    std::vector<Fields> rows;
    std::ifstream file(path);
    for (std::string line, field; std::getline(file, line);) {
        rows.emplace_back();
        for (std::istringstream fields(line + "\t"); std::getline(fields, field, '\t');) rows.back().push_back(field);
    }
    return rows;
}

const char* const root = "/tmp/demo/";

// Disk has the rows of the assets table, by full path. The Go package describes the table.
struct Disk : std::map<std::string, std::vector<Fields>> {};
} // namespace standin

namespace cocos2d {
using standin::the;

template <class... Values> void log(const char* format, Values... values) { std::fprintf(stderr, (format + std::string("\n")).c_str(), values...); }

namespace StringUtils {
template <class... Values> std::string format(const char* format, Values... values) {
    char text[64];
    return std::string(text, std::snprintf(text, sizeof text, format, values...));
}
} // namespace StringUtils

class Ref {
public:
    Ref() : _ID(++the<unsigned>()) {}
    virtual ~Ref() {}
    void retain() { count_++; }
    void release() {
        if (--count_ == 0) delete this;
    }
    unsigned getReferenceCount() const { return count_; }
    unsigned _ID;

private:
    unsigned count_ = 1;
};

class AutoreleasePool {
public:
    void addObject(Ref* object) { _managedObjectArray.push_back(object); }
    void clear() {
        std::vector<Ref*> drained;
        drained.swap(_managedObjectArray);
        for (Ref* object : drained) object->release();
    }

private:
    std::vector<Ref*> _managedObjectArray;
};

struct PoolManager {
    static PoolManager* getInstance() { return &the<PoolManager>(); }
    AutoreleasePool* getCurrentPool() { return &the<AutoreleasePool>(); }
};

template <class Type> Type* autoreleased(Type* object) {
    the<AutoreleasePool>().addObject(object);
    return object;
}

// hold is an assignment that retains the new value and releases the old.
template <class Type, class Value> void hold(Type*& slot, Value value) {
    Type* old = slot;
    if ((slot = value)) slot->retain();
    if (old) old->release();
}

template <class Item> struct Vector : std::vector<Item> {
    ~Vector() { clear(); }
    bool contains(Item item) const { return std::count(this->begin(), this->end(), item) > 0; }
    void pushBack(Item item) { item->retain(), this->push_back(item); }
    void eraseObject(Item item) { this->erase(std::find(this->begin(), this->end(), item)), item->release(); }
    void clear() {
        while (!this->empty()) eraseObject(this->back());
    }
};

template <class Key, class Item> struct Map : std::map<Key, Item> {
    Item at(const Key& key) const { return this->count(key) ? this->find(key)->second : nullptr; }
    void drop(const Key key) {
        if (Item item = at(key)) this->erase(key), item->release();
    }
};

struct Size {
    float width, height;
    Size operator*(float by) const { return {width * by, height * by}; }
    Size operator/(float by) const { return {width / by, height / by}; }
};

struct Vec2 {
    Vec2(float x = 0, float y = 0) : x(x), y(y) {}
    Vec2(const Size& size) : x(size.width), y(size.height) {}
    void operator+=(const Vec2& other) { x += other.x, y += other.y; }
    void operator-=(const Vec2& other) { x -= other.x, y -= other.y; }
    float x, y;
};

struct Rect {
    Rect(float x = 0, float y = 0, float width = 0, float height = 0) : origin(x, y), size{width, height} {}
    bool equals(const Rect& r) const { return origin.x == r.origin.x && origin.y == r.origin.y && size.width == r.size.width && size.height == r.size.height; }
    Vec2 origin;
    Size size;
};

struct Mat4 { float m[16]; };
struct Color3B { unsigned char r, g, b; };

class Value;
using ValueMap = std::map<std::string, Value>;

class Value {
public:
    enum class Type { STRING, MAP };
    Type getType() const { return map_.empty() ? Type::STRING : Type::MAP; }
    ValueMap& asValueMap() { return map_; }
    std::string& asString() { return text_; }

private:
    ValueMap map_;
    std::string text_;
};

class FileUtils {
public:
    static FileUtils* getInstance() { return &the<FileUtils>(); }
    std::string getWritablePath() const { return "./"; }
    bool isFileExist(const std::string& path) const { return the<standin::Disk>().count(absolute(path)) > 0; }
    long getFileSize(const std::string& path) const { return isFileExist(path) ? 1 : -1; }
    std::string fullPathForFilename(const std::string& path) const { return isFileExist(path) ? absolute(path) : ""; }
    std::string fullPathFromRelativeFile(const std::string& name, const std::string& file) const { return file.substr(0, file.rfind('/') + 1) + name; }
    ValueMap getValueMapFromFile(const std::string& path) const {
        ValueMap sheet;
        for (const auto& row : the<standin::Disk>().at(absolute(path))) {
            if (row[0] == "sheet") sheet["metadata"].asValueMap()["textureFileName"].asString() = row[2];
            else sheet["frames"].asValueMap()[row[2]];
        }
        return sheet;
    }

protected:
    std::string absolute(const std::string& path) const { return path[0] == '/' ? path : _defaultResRootPath + path; }
    std::string _defaultResRootPath = standin::root;
};
} // namespace cocos2d
