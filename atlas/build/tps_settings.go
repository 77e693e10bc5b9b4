package build

import (
	"cmp"
	"image"
	"slices"
	"strconv"
	"strings"

	"github.com/atlas/atlas/atlas/build/internal/tps"
	"github.com/atlas/atlas/atlas/pack"
	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/plistfmt"
	"github.com/atlas/atlas/texture"
)

// options reads what all the variants of a project share.
func (r *tpsReader) options() (o pack.Options) {
	r.dataOptions(&o)
	r.layoutOptions(&o)
	r.spriteOptions(&o)
	r.textureOptions(&o)
	return o
}

// since reports whether a project was saved by that version of TexturePacker or a later one.
func (r *tpsReader) since(major, minor int) bool {
	parts := strings.Split(r.settings.Get("texturePackerVersion").String()+".", ".") // absent before 3.1
	savedMajor, _ := strconv.Atoi(parts[0])
	savedMinor, _ := strconv.Atoi(parts[1])
	return cmp.Or(savedMajor-major, savedMinor-minor) >= 0
}

func (r *tpsReader) dataOptions(o *pack.Options) {
	get := r.settings.Get
	switch format := get("dataFormat").String(); {
	case format == "cocos2d-v2", format == "cocos2d" && !r.since(4, 0):
		o.PlistFormat = new(2)
	case format == "cocos2d-x", format == "cocos2d":
		o.PlistFormat = new(3)
	default:
		r.err = diag.Errorf(r.path, cmp.Or(get("dataFormat"), r.settings).Line, "its dataFormat is %.40q, and atlas writes cocos2d, cocos2d-v2 and cocos2d-x", format).
			WithFix("choose one of those in TexturePacker")
	}
	for _, code := range []string{"header", "source"} {
		if name := get("dataFileNames", code, "name"); name.String() != "" {
			r.refuse(&tps.Value{Keys: []string{"dataFileNames." + code}, Line: name.Line, Text: name.Text}, "")
		}
	}
	o.NoExtension, o.FolderNames = r.on(get("trimSpriteNames")), r.on(get("prependSmartFolderName"))
	o.TextureFolder = files.FromWindows(get("textureSubPath").String())
}

// size reads a side that is not set, which is stored as -1, as zero.
func (r *tpsReader) size(v *tps.Value) image.Point {
	return image.Pt(max(0, r.whole(v.Get("width"))), max(0, r.whole(v.Get("height"))))
}

func (r *tpsReader) layoutOptions(o *pack.Options) {
	get, algorithm := r.settings.Get, r.settings.Get("algorithmSettings").Get
	o.MaxSize, o.FixedSize, o.Square = r.size(get("maxTextureSize")), r.size(get("fixedTextureSize")), r.on(algorithm("forceSquared"))
	constraint := algorithm("sizeConstraints")
	r.refuseUnless(constraint, "AnySize", "NPOT", "POT", "WordAligned", "MultipleOf4")
	o.PowerOfTwo = constraint.String() == "POT"
	if constraint.String() == "MultipleOf4" {
		o.SizeMultiple = 4
	} else if constraint.String() == "WordAligned" || r.on(algorithm("forceWordAligned")) {
		o.SizeMultiple = 2
	}
	o.Padding, o.EdgeGap = r.whole(get("shapePadding")), r.whole(get("borderPadding")) > 0
	if !r.on(get("allowRotation")) {
		o.NoRotate = []string{"*"}
	}
	r.refuseUnless(algorithm("algorithm"), "MaxRects", "Basic", "Polygon") // a game finds the cells of a Grid by their places
	r.refuseUnless(algorithm("polygon", "alignToGrid"), "0", "1")
	r.refuseUnless(get("multiPackMode"), "MultiPackOff", "MultiPackAuto")
	o.OnePage = !r.on(get("multiPack")) && cmp.Or(get("multiPackMode").String(), "MultiPackOff") == "MultiPackOff"
}

func (r *tpsReader) spriteOptions(o *pack.Options) {
	get := r.settings.Get("globalSpriteSettings").Get
	o.Extrude, o.TrimThreshold = new(r.whole(get("extrude"))), r.whole(get("trimThreshold"))
	switch mode := get("trimMode"); mode.String() {
	case "Trim":
	case "None", "":
		o.NoTrim = []string{"*"}
	case "Polygon":
		o.Polygons = true
	case "Crop":
		o.Crop = pack.CropFlush
	case "CropKeepPos":
		o.Crop = pack.CropKeepOffset
	default:
		r.refuse(mode, "")
	}
	o.TrimMargin = r.whole(get("trimMargin"))
	r.refuseUnless(get("innerPadding"), "0")
	r.refuseUnless(get("heuristicMask"), "false")

	anchors := r.on(get("writePivotPoints")) && *cmp.Or(o.PlistFormat, new(0)) == plistfmt.MaxFormat
	if anchors {
		o.Anchor, o.Anchors = new(r.pivot(get("defaultPivotPoint"))), map[string]plistfmt.Point{}
	}
	for _, own := range r.settings.Get("individualSpriteSettings").Items() {
		r.refuseUnless(own.Get("spriteScale"), "1")
		for _, image := range own.Keys {
			if pivot := own.Get("pivotPoint"); anchors && pivot != nil {
				o.Anchors[files.Abs(r.resolve(image))] = r.pivot(pivot)
			}
		}
	}
}

// pivot turns a pivot point, whose y runs down, into an anchor.
func (r *tpsReader) pivot(v *tps.Value) plistfmt.Point {
	if v == nil {
		return plistfmt.Point{X: 0.5, Y: 0.5}
	}
	left, top, _ := strings.Cut(v.Text, ",")
	x, errX := strconv.ParseFloat(left, 64)
	y, errY := strconv.ParseFloat(top, 64)
	if errX != nil || errY != nil || !(max(x, -x, y, -y) < 1e4) {
		r.fail(v, "a point")
	}
	return plistfmt.Point{X: float32(x), Y: float32(1 - y)}
}

var tpsTextureFormats = map[string]pack.TextureFormat{
	"png": pack.PNG, "png8": pack.PNG, "webp": pack.WebP, "jpg": pack.JPEG, "pkm": pack.ETC1, "astc": pack.ASTC,
	"pvr2": pack.PVR, "pvr2gz": pack.Gzip, "pvr2ccz": pack.CCZ,
	"pvr3": pack.PVR, "pvr3gz": pack.Gzip, "pvr3ccz": pack.CCZ,
}

// tpsPixelFormats has the names that are not the engine's.
var tpsPixelFormats = map[string]string{"RGBA5551": "RGB5A1", "ALPHA": "A8", "ALPHA_INTENSITY": "AI88", "ETC1_RGB": "ETC1"}

func (r *tpsReader) textureOptions(o *pack.Options) {
	get := r.settings.Get
	container := get("textureFormat")
	if o.TextureFormat = tpsTextureFormats[container.String()]; o.TextureFormat == "" && container != nil {
		r.refuse(container, "")
	}
	isPVR := strings.HasPrefix(container.String(), "pvr")
	o.PVR2 = strings.HasPrefix(container.String(), "pvr2")
	if container.String() == "png8" || get("outputFormat").String() == "INDEXED" {
		o.Colors = 256
	} else {
		r.pixelOptions(o)
	}
	if o.TextureFormat == pack.WebP {
		r.refuseUnless(get("webpQualityLevel"), "101") // which means lossless
	}
	o.Dither = !slices.Contains([]string{"", "NearestNeighbour", "Linear"}, get("ditherType").String())
	if o.TextureFormat == pack.JPEG {
		o.Quality = max(0, r.whole(get("jpgQuality")))
	}
	for _, premultiply := range []*tps.Value{get("premultiplyAlpha"), get("alphaHandling")} {
		if asked := premultiply.String() == "true" || premultiply.String() == "PremultiplyAlpha"; asked && isPVR {
			o.Premultiply = true
		} else if asked {
			r.refuse(premultiply, "the engine premultiplies a PNG by itself, so turn it off or choose a PVR")
		}
	}
	if key := get("contentProtection", "key"); o.TextureFormat == pack.CCZ {
		var err error
		if o.Key, err = texture.ParseKey(key.String()); err != nil {
			r.err = diag.At(r.path, key.Line, err)
		}
	}
	if isPVR {
		r.refuseUnless(get("flipPVR"), "false")
		r.refuseUnless(get("mipMapMinSize"), "32768") // which turns mip levels off
	}
}

func (r *tpsReader) pixelOptions(o *pack.Options) {
	named := r.settings.Get("outputFormat")
	name := strings.Replace(cmp.Or(tpsPixelFormats[named.String()], named.String(), "RGBA8888"), "ASTC_", "ASTC", 1)
	format, _ := texture.ParsePixelFormat(name)
	switch {
	case format == texture.RGBA8888 && (!r.since(4, 1) || o.TextureFormat == pack.JPEG):
		// An older plist names no pixelFormat, which leaves the choice to the game.
	case !slices.Contains(texture.WritableFormats(), format), format.Compressed() && o.TextureFormat != pack.ETC1 && o.TextureFormat != pack.ASTC:
		r.refuse(named, "")
	default:
		o.PixelFormat = format
	}
}

// targets has one for each scaling variant.
func (r *tpsReader) targets(shared pack.Options) (targets []Target) {
	get := r.settings.Get
	plist, sheet := cmp.Or(get("dataFileNames", "data", "name").String(), get("dataFileName").String()), get("textureFileName").String()
	if plist == "" && r.err == nil {
		r.err = diag.Errorf(r.path, 0, "it names no data file").WithFix("choose one in TexturePacker")
	}
	// Version 3.0 has no {v}. Its variants come beside the main one, and replace a part of that one's names.
	variants, marker := get("autoSDSettings").Items(), "{v}"
	main := get("mainExtension")
	isMain := func(variant *tps.Value) bool { return variant.Get("extension").String() == main.String() }
	if main != nil && !slices.ContainsFunc(variants, isMain) || len(variants) == 0 {
		variants = append([]*tps.Value{{Members: []*tps.Value{{Keys: []string{"extension"}, Text: main.String()}}}}, variants...)
		marker = cmp.Or(main.String(), marker)
	}
	if len(variants) > 1 {
		r.refuseUnless(get("forceIdenticalLayout"), "false")
	}
	resampled := false
	for _, variant := range variants {
		name, o := variant.Get("extension").String(), shared
		fill := func(file string) string { return r.resolve(strings.ReplaceAll(file, marker, name)) }
		scale := cmp.Or(r.number(variant.Get("scale")), 1) * cmp.Or(r.number(get("globalSpriteSettings", "scale")), 1)
		own := r.size(variant.Get("maxTextureSize"))
		o.Scales, o.MaxSize = []float64{scale}, image.Pt(cmp.Or(own.X, o.MaxSize.X), cmp.Or(own.Y, o.MaxSize.Y))
		if sheet != "" {
			o.Texture = fill(sheet)
		}
		o.OnePage = o.OnePage || !strings.Contains(plist, "{n")
		r.refuseUnless(variant.Get("spriteFilter"), "")
		targets, resampled = append(targets, Target{Scale: strings.Trim(name, "/"), Output: fill(plist), Options: o}), resampled || scale != 1
	}
	if resampled {
		r.refuseUnless(get("globalSpriteSettings", "scaleMode"), "Smooth")
	}
	return targets
}

// tpsKeys are the settings that are read above, or that change nothing that a cocos2d game sees.
var tpsKeys = strings.Fields(`
	algorithmSettings allowRotation alphaHandling autoSDSettings borderPadding contentProtection dataFileName dataFileNames
	dataFormat ditherType exporterProperties fileFormatVersion fileList fileLists fixedTextureSize flipPVR forceIdenticalLayout
	globalSpriteSettings ignoreFileList individualSpriteSettings jpgQuality mainExtension maxTextureSize mipMapMinSize multiPack
	multiPackMode outputFormat premultiplyAlpha prependSmartFolderName shapePadding textureFileName textureFormat
	texturePackerVersion textureSubPath trimSpriteNames webpQualityLevel

	andEngine astcQualityLevel atfCompressData atfFormats autoAliasEnabled autodetectAnimations autodetectNormalMaps
	basisUniversalQualityLevel cleanTransparentPixels dpi dxtCompressionMode etc1CompressionQuality etc1QualityLevel
	etc2CompressionQuality etc2QualityLevel fileName ignoredWarnings jxrColorFormat jxrCompressionLevel jxrTrimFlexBits libGdx
	normalMapFilter normalMapSheetFileName normalMapSuffix pngOptimizationLevel pvrCompressionQuality pvrQualityLevel quiet
	reduceBorderArtifacts variation verbose`)

// tpsLacking are the settings that atlas lacks, each with the value that turns it off.
var tpsLacking = map[string]string{
	"backgroundColor": "0", "commonDivisorX": "1", "commonDivisorY": "1", "packNormalMaps": "false", "replaceList": "", "shapeDebug": "false",
}

func (r *tpsReader) refuseTheRest() {
	for _, setting := range r.settings.Members {
		if off, ok := tpsLacking[nameOf(setting)]; ok {
			r.refuseUnless(setting, off)
		} else if !slices.Contains(tpsKeys, nameOf(setting)) {
			r.unknown = append(r.unknown, diag.Warningf(r.path, setting.Line, "atlas does not know the setting %s, and passes over it", nameOf(setting)))
		}
	}
	for _, property := range r.settings.Get("exporterProperties").Items() {
		if strings.HasPrefix(nameOf(property), r.settings.Get("dataFormat").String()+"::") {
			r.refuse(property, "")
		}
	}
}
