cc.Sprite:createWithSpriteFrameName("a.png")
