package game

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/atlas/atlas/atlas/game/internal/source"
	"github.com/atlas/atlas/texture"
)

// A call is what a function of the engine, or of quick's framework, does with its arguments.
type call struct {
	names []int // the arguments that name art
	kind  Kind  // KindFile goes by the extension, and kindAny is a frame if there is one
	as    Role
	needs Need
	typed bool // a later argument says whether they are frames or files
	flow  flow
}

// A flow says which node comes to show the art of a call's arguments.
type flow uint8

const (
	toResult   flow = iota
	toReceiver      // as with setSpriteFrame
	onReceiver      // the call's role and needs are for all that the receiver shows
)

var (
	first, firstThree = []int{0}, []int{0, 1, 2}

	spriteCall    = call{names: first, kind: KindFile, as: AsSprite}
	frameCall     = call{names: first, kind: KindFrame, as: AsSprite}
	nineSliceCall = call{names: first, kind: kindAny, as: AsNineSlice, needs: NeedsShape}
	barCall       = call{names: first, kind: KindFile, as: AsBar, needs: NeedsShape}
	buttonCall    = call{names: first, kind: KindFile, as: AsButton}
	fontCall      = call{names: []int{1}, kind: KindFile, as: AsFont}
	particlesCall = call{names: first, kind: KindFile, as: AsParticles, needs: NeedsOwnAlpha}
	stencilCall   = call{as: AsStencil, needs: NeedsOwnAlpha}
	tileMapCall   = call{names: first, kind: KindFile, as: AsTileMap}
	skeletonCall  = call{names: []int{0, 1}, kind: KindFile, as: AsSkeleton}
	uiCall        = call{names: first, kind: KindFile, as: AsUI}
	pixelsCall    = call{names: first, kind: KindFile, needs: NeedsPixels | NeedsLayout}
	textureCall   = call{names: first, kind: KindFile}
	cropCall      = call{as: AsBar, needs: NeedsShape, flow: onReceiver}
	shaderCall    = call{needs: NeedsOwnShader, flow: onReceiver}
	sliceCall     = call{as: AsNineSlice, needs: NeedsShape, flow: onReceiver}
)

// widgetCall is a call to a node of namespace ui, which starts empty.
func widgetCall(as Role, flow flow, names ...int) call {
	c := call{names: names, kind: KindFile, as: as, needs: NeedsNewShader | NeedsQuad, typed: true, flow: flow}
	if as == AsBar {
		c.needs |= NeedsShape
	}
	return c
}

// constructors has the classes whose create or new takes art, without the CC of version 2.
var constructors = map[string]call{
	"Sprite": spriteCall, "SpriteFrame": spriteCall, "SpriteBatchNode": textureCall, "UIImage": spriteCall,
	"Scale9Sprite": nineSliceCall, "ProgressTimer": barCall, "UILoadingBar": barCall,
	"ControlSlider": {names: firstThree, kind: KindFile, as: AsBar, needs: NeedsShape},
	"ControlButton": {as: AsButton, needs: NeedsShape}, "UIPushButton": buttonCall, "UICheckBoxButton": buttonCall,
	"MenuItemImage":  {names: firstThree, kind: KindFile, as: AsButton},
	"MenuItemSprite": {as: AsButton},
	"ImageView":      widgetCall(AsSprite, toResult, 0), "LoadingBar": widgetCall(AsBar, toResult, 0),
	"Button": widgetCall(AsButton, toResult, 0, 1, 2), "CheckBox": widgetCall(AsButton, toResult, 0, 1, 2, 3, 4),
	"Slider":      widgetCall(AsSprite, toResult, 0, 1),
	"EditBox":     {names: []int{1}, kind: KindFile, as: AsNineSlice, needs: NeedsShape, typed: true},
	"LabelBMFont": fontCall, "LabelAtlas": fontCall, "TextAtlas": fontCall, "TextBMFont": fontCall,
	"ParticleSystem": particlesCall, "ParticleSystemQuad": particlesCall, "ParticleBatchNode": particlesCall,
	"ParticleExplosion": particlesCall, "ParticleFire": particlesCall, "ParticleFireworks": particlesCall, "ParticleFlower": particlesCall,
	"ParticleGalaxy": particlesCall, "ParticleMeteor": particlesCall, "ParticleRain": particlesCall, "ParticleSmoke": particlesCall,
	"ParticleSnow": particlesCall, "ParticleSpiral": particlesCall, "ParticleSun": particlesCall,
	"TMXTiledMap": tileMapCall, "ClippingNode": stencilCall,
	"MotionStreak":      {names: []int{4}, kind: KindFile, as: AsParticles, needs: NeedsLayout | NeedsOwnAlpha},
	"SkeletonAnimation": skeletonCall, "SkeletonRenderer": skeletonCall,
	"AutoPolygon": pixelsCall,
	"Animation":   {as: AsAnimation}, "Animate": {}, "Repeat": {}, "RepeatForever": {}, "Sequence": {}, "Spawn": {},
}

// functions has the other calls that take art, whatever they are called on.
var functions = map[string]call{
	"createWithSpriteFrameName": frameCall, "spriteWithSpriteFrameName": frameCall,
	"getSpriteFrameByName": frameCall, "spriteFrameByName": frameCall, "getSpriteFrame": frameCall, "newSpriteFrame": frameCall,
	"initWithSpriteFrameName": {names: first, kind: KindFrame, as: AsSprite, flow: toReceiver},
	"setSpriteFrame":          {names: first, kind: KindFrame, as: AsSprite, needs: NeedsOwnMesh, flow: toReceiver},
	"setTexture":              {names: first, kind: KindFile, as: AsSprite, flow: toReceiver},
	"initWithFile":            {names: first, kind: KindFile, flow: toReceiver},
	"addSpriteFrameWithFile":  {names: first, kind: KindFile, as: AsAnimation, flow: toReceiver},
	"addSpriteFrame":          {as: AsAnimation, flow: toReceiver},
	"newFrames":               {names: first, kind: KindFrame, as: AsAnimation},
	"createWithSpriteFrame":   {}, "createWithSpriteFrames": {}, "newAnimation": {}, "createWithTexture": {},
	"setDisplayFrame": {needs: NeedsOwnMesh, flow: toReceiver}, "initWithSpriteFrame": {flow: toReceiver},
	"runAction": {flow: toReceiver}, "pushBack": {flow: toReceiver},
	"createWithTotalParticles": {as: AsParticles, needs: NeedsOwnAlpha},
	"setTextureWithRect":       {as: AsParticles, needs: NeedsOwnAlpha | NeedsShape, flow: toReceiver},
	"setStencil":               stencilCall,

	"newSprite": spriteCall, "newTilesSprite": spriteCall, "newScale9Sprite": nineSliceCall, "newProgressTimer": barCall,
	"newImageMenuItem": buttonCall, "newBMFontLabel": {names: first, kind: KindFile, as: AsFont},

	"loadTexture": widgetCall(AsSprite, toReceiver, 0), "setBackGroundImage": widgetCall(AsSprite, toReceiver, 0),
	"loadBarTexture": widgetCall(AsSprite, toReceiver, 0), "loadProgressBarTexture": widgetCall(AsBar, toReceiver, 0),
	"loadTextures": widgetCall(AsButton, toReceiver, 0, 1, 2, 3, 4), "loadSlidBallTextures": widgetCall(AsButton, toResult, 0, 1, 2),
	"loadTextureNormal": widgetCall(AsButton, toReceiver, 0), "loadTexturePressed": widgetCall(AsButton, toReceiver, 0),
	"loadTextureDisabled": widgetCall(AsButton, toReceiver, 0), "loadTextureBackGround": widgetCall(AsButton, toReceiver, 0),
	"loadTextureFrontCross": widgetCall(AsButton, toReceiver, 0), "loadSlidBallTextureNormal": widgetCall(AsButton, toResult, 0),

	"setTextureRect": cropCall, "setPercent": cropCall, "setPercentage": cropCall,
	"setScale9Enabled": sliceCall, "setCapInsets": sliceCall, "setCenterRect": sliceCall, "setCenterRectNormalized": sliceCall,
	"setBackGroundImageScale9Enabled": sliceCall,
	"setGLProgramState":               shaderCall, "setGLProgram": shaderCall, "setProgramState": shaderCall, "setShaderProgram": shaderCall,
	"setSprite":      shaderCall, // a ProgressTimer keeps the shader of its first
	"setContentSize": {needs: NeedsQuad, flow: onReceiver},
	"generateMipmap": {needs: NeedsUncompressed, flow: onReceiver},

	"addImage": textureCall, "addImageAsync": textureCall, "loadImage": textureCall,
	"initWithImageFile": pixelsCall, "generatePolygon": pixelsCall,
	"createWithBMFont": {names: first, kind: KindFile, as: AsFont}, "setFntFile": {names: first, kind: KindFile, as: AsFont},
	"createWithCharMap": {names: first, kind: KindFile, as: AsFont}, "setProperty": fontCall,
	"createWithJsonFile": skeletonCall, "createWithBinaryFile": skeletonCall, "createWithFile": skeletonCall,
	"addAnimationsWithFile":    {names: first, kind: KindFile, as: AsAnimation},
	"addArmatureFileInfo":      {names: []int{0, 2}, kind: KindFile, as: AsArmature},
	"addArmatureFileInfoAsync": {names: []int{0, 2}, kind: KindFile, as: AsArmature},
	"createNode":               uiCall, "createNodeWithVisibleSize": uiCall, "createTimeline": uiCall, "widgetFromJsonFile": uiCall,
	"readNodeGraphFromFile": uiCall, "createSceneWithNodeGraphFromFile": uiCall, "CCBReaderLoad": uiCall, "CCBuilderReaderLoad": uiCall,
}

// plistLoaders take a plist, and perhaps its texture.
var plistLoaders = []string{"addSpriteFramesWithFile", "addSpriteFrames", "loadSpriteFrames", "addSpriteFrameFromFile"}

// call follows a call of function, which may be a method of receiver.
func (p *parser) call(receiver, function value, args []value, line int) value {
	name := strings.TrimPrefix(function.name, "CC")
	class := strings.TrimPrefix(function.owner, "CC")
	c, known := functions[function.name]
	switch {
	case known:
		if made, ok := constructors[class]; ok && made.as != AsCode { // Scale9Sprite::createWithSpriteFrameName
			c.as, c.needs = made.as, c.needs|made.needs
		}
	case name == "create", name == "new":
		c, known = constructors[class]
	case p.language != source.Lua:
		c, known = constructors[name]
		class = name
	}
	switch {
	case slices.Contains(plistLoaders, name) && len(args) > 0:
		if !p.pair(args, Certain) {
			p.name(args[0], Use{Line: line, Kind: KindPlist, As: AsAtlas}, &object{})
		}
		return value{}
	case !known:
		p.pair(args, Possible)
		return p.helper(receiver, name, args)
	case c.as == AsArmature && p.pair(args, Certain):
		c.names = c.names[1:]
	case class == "Sprite" && len(args) == 0:
		c.needs |= NeedsNewShader
	case class == "TMXTiledMap" && receiver.owner == "experimental", receiver.owner == "ccexp":
		c.needs |= NeedsOwnAlpha
	case name == "createWithTexture":
		c.needs |= NeedsLayout
	}
	return p.apply(c, receiver, args, line)
}

func (p *parser) apply(c call, receiver value, args []value, line int) value {
	if slices.ContainsFunc(args, func(arg value) bool { return arg.nineSlice }) && c.as != AsCode {
		if c.needs |= NeedsShape; c.as == AsSprite {
			c.as = AsNineSlice
		}
	}
	if c.typed {
		c.kind = resourceType(args, c.names[0])
	}
	shown := &object{}
	for _, i := range c.names {
		if i < len(args) {
			p.name(args[i], Use{Line: line, Kind: c.kind, As: c.as, Needs: c.needs}, shown)
		}
	}
	shown.show(args...)
	switch {
	case c.flow == onReceiver:
		if receiver.object != nil && (len(args) == 0 || args[0].name != "false") {
			receiver.object.show(value{object: shown})
			p.marks = append(p.marks, mark{receiver.object, line, c.as, c.needs})
		}
		return receiver
	case len(args) == 0 && c.needs == 0: // sprite:getSpriteFrame()
		shown.show(receiver)
	case c.flow == toReceiver && receiver.object != nil:
		receiver.object.show(value{object: shown})
	}
	result := value{object: shown}
	if c.as != AsSprite || c.needs != 0 {
		result.made = mark{shown, line, c.as, c.needs}
		p.marks = append(p.marks, result.made)
	}
	if c.as == AsStencil { // the ClippingNode's own children are drawn as usual
		return value{}
	}
	if c.as == AsCode && len(c.names) == 1 && len(args) > 0 { // a texture, which may be passed along with a plist
		result.choices, result.guessed = args[0].choices, args[0].guessed
	}
	return result
}

var (
	frameType = regexp.MustCompile(`(?i)^1$|plist`)
	fileType  = regexp.MustCompile(`(?i)^0$|local`)
)

// resourceType reads a widget's TextureResType, which follows its names.
func resourceType(args []value, firstName int) Kind {
	if len(args) <= firstName+1 {
		return KindFile
	}
	switch last := args[len(args)-1]; {
	case last.choices != nil, fileType.MatchString(last.name):
		return KindFile
	case frameType.MatchString(last.name):
		return KindFrame
	}
	return kindAny
}

// helper follows the calls that make strings, or that find a node.
func (p *parser) helper(receiver value, name string, args []value) value {
	switch name {
	case "c_str", "getCString", "getTexture", "getSprite", "getVirtualRenderer", "move", "pos", "align":
		return receiver
	case "addChild":
		if len(args) > 0 {
			receiver.object.adopt(args[0].object)
		}
	case "addTo":
		if len(args) > 0 {
			args[0].object.adopt(receiver.object)
		}
		return receiver
	case "to_string":
		return value{choices: []*literal{p.literal(anyNumber, p.last.Line)}}
	case "format", "formatStr", "createWithFormat", "string", "tostring", "String":
		if receiver.choices != nil && receiver.name != "string" { // ("%d.png"):format(i)
			return receiver
		}
		if len(args) > 0 {
			return args[0]
		}
	case "sprintf", "snprintf", "sprintf_s":
		if i := slices.IndexFunc(args[min(1, len(args)):], func(arg value) bool { return arg.choices != nil }); i >= 0 {
			p.assign(args[0], args[1+i], true, false)
		}
	case "getChildByName", "seekWidgetByName", "seekNodeByName":
		if last := len(args) - 1; last >= 0 && len(args[last].choices) == 1 {
			return p.child(args[last].choices[0])
		}
	}
	return value{}
}

// name records the uses of an argument that names art, as parts of shown.
func (p *parser) name(arg value, use Use, shown *object) {
	for _, choice := range arg.choices {
		if found, ok := p.useOf(choice, arg, use); ok {
			choice.claim()
			p.found = append(p.found, &object{use: &found})
			shown.parts = append(shown.parts, p.found[len(p.found)-1])
		}
	}
	if arg.choices == nil && arg.name != "" && use.Kind != KindPlist {
		use.Name = arg.name
		p.found = append(p.found, &object{use: &use, refer: toConstant})
		shown.parts = append(shown.parts, p.found[len(p.found)-1])
	}
}

// useOf completes a call's use for one of the strings that its argument may be.
func (p *parser) useOf(choice *literal, arg value, use Use) (Use, bool) {
	text, isFrame := strings.CutPrefix(choice.text, "#")
	if !choice.stored {
		use.Line = choice.line
	}
	switch use.Name = wildcards.Replace(text); {
	case isPattern(text):
		use.Certainty = Built
	case arg.guessed, !utf8.ValidString(text): // a name in GBK may be right on the system that it was written for
		use.Certainty = Possible
	}
	switch {
	case isFrame:
		use.Kind = KindFrame
	case use.Kind == KindFrame:
	case !IsArt(text) && !strings.HasSuffix(text, anyText), strings.Contains(text, "://"), strings.HasPrefix(text, "/"):
		return use, false // a call of the game's own that has the same name, or a file that it does not ship
	case use.Kind == KindFile:
		use.Kind = kindOfFile(text)
	}
	if use.Kind != KindFrame && use.As != AsCode && use.As != AsAtlas && texture.HasExtension(text) {
		use.Needs |= NeedsLayout
	}
	return use, text != ""
}

var wildcards = strings.NewReplacer(anyText, "*", anyNumber, "#")

// pair records a plist and its texture, if some arguments or the entries of a table are one of each.
func (p *parser) pair(items []value, certainty Certainty) bool {
	var plists, textures []value
	for _, item := range items {
		switch {
		case item.choices == nil:
		case IsPlist(item.choices[0].text):
			plists = append(plists, item)
		case texture.HasExtension(item.choices[0].text):
			textures = append(textures, item)
		}
	}
	if len(plists) != 1 || len(textures) != 1 || len(plists[0].choices) != len(textures[0].choices) {
		return false
	}
	for i, plist := range plists[0].choices {
		image := textures[0].choices[i]
		use, ok := p.useOf(plist, plists[0], Use{Line: p.last.Line, Kind: KindPlist, As: AsAtlas, Certainty: certainty})
		if !ok || strings.HasPrefix(image.text, "#") {
			return false
		}
		if use.With = wildcards.Replace(image.text); use.Certainty == Certain && (textures[0].guessed || isPattern(image.text)) {
			use.Certainty = Possible
		}
		plist.claim()
		if certainty == Certain { // elsewhere it may be an image of its own, so it is also a mention
			image.claim()
		}
		p.add(use)
	}
	return true
}

// A mark is a role and needs for all the art that an object shows.
type mark struct {
	object *object
	line   int
	as     Role
	needs  Need
}

// apply visits each object once for each need, however many marks reach it.
func (m mark) apply() {
	for queue := []*object{m.object}; len(queue) > 0; queue = queue[1:] {
		o := queue[0]
		if o.needs&m.needs == m.needs && (m.needs != 0 || o.named) {
			continue
		}
		o.needs, o.named, queue = o.needs|m.needs, true, append(queue, o.parts...)
		if m.as == AsStencil { // a ClippingNode gives its shader to the stencil's children too
			queue = append(queue, o.children...)
		}
		if use := o.use; use != nil {
			if use.Needs |= m.needs; m.as != AsCode && (use.As == AsSprite || use.As == AsCode) {
				use.As = m.as
			}
			if o.refer == toWidget && (use.Line == 0 || m.needs&NeedsShape != 0) {
				use.Line = m.line
			}
		}
	}
}

// finish records all that the parser found.
func (p *parser) finish() {
	for _, m := range p.marks {
		m.apply()
	}
	for _, o := range p.found {
		switch use := *o.use; {
		case o.refer == toArt:
			p.add(use)
		case o.refer == toConstant || use.Needs&(NeedsShape|NeedsQuad) != 0:
			use.From, use.Name = p.path, strings.Clone(use.Name)
			p.references = append(p.references, reference{use, o.refer})
		}
	}
	for _, l := range p.literals {
		name, isFrame := strings.CutPrefix(l.text, "#")
		switch {
		case l.claimed:
		case isFrame && texture.HasExtension(name):
			use, _ := p.useOf(l, value{guessed: l.guessed}, Use{Line: l.line, As: AsSprite})
			p.add(use)
		case isPattern(name):
			p.add(Use{Line: l.line, Kind: kindAny, Name: wildcards.Replace(name), Certainty: Built})
		default:
			p.mention(l.line, l.text, 0)
		}
	}
}
