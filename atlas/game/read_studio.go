package game

import (
	"cmp"
	"strings"

	"github.com/atlas/atlas/internal/files"
)

// A widget is a class of Cocos Studio's nodes, with the resources that its reader in cocostudio/WidgetReader loads.
type widget struct {
	slots     []slot
	nineSlice int // the field of a .csb's options that turns nine-slicing on
}

// A slot is one resource of a widget.
type slot struct {
	field            int    // in a .csb's options, counted from 0 as in CSParseBinary_generated.h
	studio2, studio1 string // its key in a .csd or its JSON, and in version 1's JSON
	as               Role
}

var (
	panel    = widget{[]slot{{1, "FileData", "backGroundImageData", AsSprite}}, 11}
	button   = widget{[]slot{{1, "NormalFileData", "normalData", AsButton}, {2, "PressedFileData", "pressedData", AsButton}, {3, "DisabledFileData", "disabledData", AsButton}}, 11}
	charMap  = widget{slots: []slot{{1, "LabelAtlasFileImage_CNB", "charMapFileData", AsFont}}}
	fontText = widget{slots: []slot{{1, "LabelBMFontFile_CNB", "fileNameData", AsFont}}}
)

func fileWidget(as Role) widget { return widget{slots: []slot{{1, "FileData", "fileData", as}}} }

// checkBox takes its fields, since a tab's header has the same resources in another order.
func checkBox(back, pressed, cross, disabled, disabledCross int) widget {
	return widget{slots: []slot{
		{back, "NormalBackFileData", "backGroundBoxData", AsButton},
		{pressed, "PressedBackFileData", "backGroundBoxSelectedData", AsButton},
		{cross, "NodeNormalFileData", "frontCrossData", AsButton},
		{disabled, "DisableBackFileData", "backGroundBoxDisabledData", AsButton},
		{disabledCross, "NodeDisableFileData", "frontCrossDisabledData", AsButton},
	}}
}

func skyBox(first int) (w widget) {
	for i, side := range []string{"Left", "Right", "Up", "Down", "Forward", "Back"} {
		w.slots = append(w.slots, slot{field: first + i, studio2: side + "Image", as: AsSprite})
	}
	return w
}

// widgets has each class that names art, under all the names that the versions give it.
var widgets = map[string]widget{
	"Sprite":     {slots: []slot{{1, "FileData", "fileNameData", AsSprite}}},
	"ImageView":  {[]slot{{1, "FileData", "fileNameData", AsSprite}}, 4},
	"LoadingBar": {slots: []slot{{1, "ImageFileData", "textureData", AsBar}}},
	"Slider": {slots: []slot{
		{1, "BackGroundData", "barFileNameData", AsSprite}, {5, "ProgressBarData", "progressBarData", AsBar},
		{2, "BallNormalData", "ballNormalData", AsButton}, {3, "BallPressedData", "ballPressedData", AsButton},
		{4, "BallDisabledData", "ballDisabledData", AsButton},
	}},
	"Button": button, "TextButton": button, "CheckBox": checkBox(1, 2, 3, 4, 5), "TabHeader": checkBox(5, 6, 8, 7, 9),
	"Panel": panel, "Layout": panel, "ScrollView": panel, "PageView": panel, "ListView": panel,
	"TextAtlas": charMap, "LabelAtlas": charMap, "TextBMFont": fontText, "LabelBMFont": fontText,
	"Particle": fileWidget(AsParticles), "GameMap": fileWidget(AsTileMap),
	"ProjectNode": fileWidget(AsUI), "ArmatureNode": fileWidget(AsArmature),
	"UserCamera": skyBox(6), "GameNode3D": skyBox(3),

	// The components of version 1's scenes (CCComRender.cpp).
	"CCSprite": fileWidget(AsSprite), "CCParticleSystemQuad": fileWidget(AsParticles), "CCTMXTiledMap": fileWidget(AsTileMap),
	"CCArmature": fileWidget(AsArmature), "GUIComponent": fileWidget(AsUI),
}

// A resource is what fills a slot, or a frame of a timeline.
type resource struct {
	line        int
	path, plist string
	isFrame     bool
	as          Role
	certainty   Certainty
	beside      bool
	nineSlice   bool
	class       string // of the widget
	node        string // the name by which code finds the widget
}

// resource records the use that a widget makes.
func (r *reading) resource(res resource) {
	use := Use{Line: res.line, Kind: kindOfFile(res.path), Name: res.path, As: res.as, Certainty: res.certainty, beside: res.beside}
	switch {
	case res.isFrame:
		use.Kind, use.With, use.beside = KindFrame, res.plist, false
	case use.Kind == KindTexture:
		use.Needs = NeedsLayout
	}
	if res.nineSlice && use.As == AsSprite {
		use.As = AsNineSlice
	}
	if res.nineSlice || use.As == AsBar {
		use.Needs |= NeedsShape
	}
	if use.As == AsSprite || use.As == AsButton || use.As == AsBar || use.As == AsNineSlice || use.As == AsAnimation {
		use.Needs |= NeedsNewShader // the loader makes each node empty, and so picks its shader, before it gives it a texture
	}
	if use.As == AsSprite && res.class != "Sprite" && res.class != "CCSprite" {
		use.Needs |= NeedsQuad
	}
	r.add(use)
	r.label(res.node, use)
}

// readCSD reads a source file of Cocos Studio 2.
func readCSD(r *reading, data []byte) error {
	root, err := r.parseXML(data)
	if err == nil && root.get("Content").get("Content").key == "" {
		err = r.otherVersion("the file is not laid out as Cocos Studio 2 saves one")
	}
	r.studio2(root)
	return err
}

// studio2 reads the tree of a .csd, or of the JSON that is published from one.
func (r *reading) studio2(root *node) {
	for n := range root.all() {
		if n.key == "TextureFile" {
			r.studio2Resource(n, resource{as: AsAnimation})
		}
		class, isWidget := strings.CutSuffix(n.get("ctype").text, "ObjectData")
		if n.key == "Header" {
			class, isWidget = "TabHeader", true
		}
		if !isWidget {
			continue
		}
		w := widgets[class]
		nineSlice := w.nineSlice != 0 && strings.EqualFold(n.get("Scale9Enable").text, "true")
		for _, slot := range w.slots {
			r.studio2Resource(n.get(slot.studio2), resource{as: slot.as, class: class, nineSlice: nineSlice, node: n.get("Name").text})
		}
		r.mention(n.line, n.get("UserData").text, 0)
	}
}

func (r *reading) studio2Resource(n *node, res resource) {
	kind := n.get("Type").text
	res.line, res.path, res.plist = n.line, n.get("Path").text, n.get("Plist").text
	res.isFrame = kind == "PlistSubImage" || kind == "MarkedSubImage"
	// The editor's own images, and the atlases that it packs, appear only when the project is published.
	if extension(r.path) == ".csd" && (kind == "Default" || kind == "MarkedSubImage") {
		res.certainty = Possible
		r.mention(n.line, res.path, 0)
	}
	if r.resource(res); res.isFrame {
		r.add(Use{Line: n.line, Kind: KindPlist, Name: res.plist, As: AsAtlas, Certainty: res.certainty})
	}
}

// studio1 reads a UI file or a scene of Cocos Studio 1. The paths of a UI file start at its folder (CCSGUIReader.cpp).
func (r *reading) studio1(root *node) {
	beside := root.get("widgetTree").key != ""
	for _, plist := range root.get("textures").children {
		r.add(Use{Line: plist.line, Kind: KindPlist, Name: plist.text, As: AsAtlas, beside: beside})
	}
	for n := range root.all() {
		options := n.get("options")
		if options.key == "" {
			options = n
		}
		nineSlice := options.get("scale9Enable").text == "true" || options.get("backGroundScale9Enable").text == "true"
		for _, slot := range widgets[n.get("classname").text].slots {
			data := options.get(cmp.Or(slot.studio1, slot.studio2))
			res := resource{
				line: data.line, path: data.get("path").text, plist: data.get("plistFile").text, isFrame: data.get("resourceType").text == "1",
				as: slot.as, class: n.get("classname").text, beside: beside, nineSlice: nineSlice, node: options.get("name").text,
			}
			if r.resource(res); res.isFrame && !beside && res.plist != "" { // CCComRender.cpp passes the namesake
				r.add(Use{Line: data.line, Kind: KindPlist, Name: res.plist, With: files.TrimExt(res.plist) + ".png", As: AsAtlas})
			}
		}
		if n.key == "customProperty" || n.key == "value" {
			r.mention(n.line, n.text, 0)
		}
	}
}

// armature reads an armature of Cocos Studio 1. Its loader pairs each plist
// with its namesake PNG, whatever the plist says (CCDataReaderHelper.cpp).
func (r *reading) armature(root *node) {
	for _, plist := range root.get("config_file_path").children {
		name := files.TrimExt(plist.text)
		r.addBeside(Use{Line: plist.line, Kind: KindPlist, Name: name + ".plist", With: name + ".png", As: AsArmature})
	}
	for n := range root.get("armature_data").all() {
		if n.key != "display_data" {
			continue
		}
		for _, display := range n.children {
			const sprite, particles = "0", "2"
			switch name, plist := display.get("name"), display.get("plist"); cmp.Or(display.get("displayType").text, sprite) {
			case sprite:
				if stem := files.TrimExt(name.text); stem != "" { // CCDisplayFactory.cpp
					r.add(Use{Line: name.line, Kind: KindFrame, Name: stem + ".png", As: AsArmature})
				}
			case particles:
				r.addBeside(Use{Line: plist.line, Kind: KindPlist, Name: plist.text, As: AsParticles})
			}
		}
	}
}
