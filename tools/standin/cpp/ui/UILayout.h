#include "cocos2d.h"
