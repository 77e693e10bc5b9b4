cc.Sprite:create("ui.png")
