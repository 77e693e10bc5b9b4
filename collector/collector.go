// Package collector holds the files that a cocos2d-x game includes to free the
// textures that it no longer uses. docs/add-collector.md says how to use them.
package collector

import _ "embed" // for the two files

// Lua is AtlasCollector.lua, for Lua 5.1, LuaJIT and Lua 5.4.
//
//go:embed AtlasCollector.lua
var Lua string

// CPP is AtlasCollector.h, for C++11.
//
//go:embed AtlasCollector.h
var CPP string
