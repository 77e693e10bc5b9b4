// Package recorder holds the files that a cocos2d-x game includes to write a
// trace of itself. docs/record.md says how to use them.
package recorder

import _ "embed" // for the two files

// Lua is AtlasRecorder.lua, for Lua 5.1 and LuaJIT.
//
//go:embed AtlasRecorder.lua
var Lua string

// CPP is AtlasRecorder.h, for C++11.
//
//go:embed AtlasRecorder.h
var CPP string
