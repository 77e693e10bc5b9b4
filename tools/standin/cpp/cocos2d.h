// A stand-in for the part of cocos2d-x 3.17.2 that the recorder and the collector use. Members have
// the engine's names and access, since both reach for protected and private ones.
#pragma once
#define COCOS2D_VERSION 0x00031702
#define CC_ENABLE_SCRIPT_BINDING 1
#define CC_ENABLE_CACHE_TEXTURE_DATA 1

#include "base.h"
#include "textures.h"
#include "nodes.h"
#include "director.h"
