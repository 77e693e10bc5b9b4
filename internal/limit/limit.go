// Package limit states how large an input atlas accepts. Each limit lies well
// above what real games bring, so that passing one means a damaged file.
package limit

const (
	// PlistBytes is the largest plist file.
	PlistBytes = 48 << 20
	// PlistDepth is how deep dictionaries and arrays may nest.
	PlistDepth = 64
	// PlistValues is the most values in a plist, counting a shared one each time.
	PlistValues = 2_000_000
	// PlistOddities is the most absent, stray or misread keys that are recorded for a plist.
	PlistOddities = 50_000
	// Frames is the most frames in one atlas.
	Frames = 200_000

	// TextureBytes is the largest texture file, before or after it is inflated.
	TextureBytes = 1<<30 + 1<<29
	// WrapperSlack is how far a CCZ or gzip may inflate past what its texture needs, and the largest TIFF inside one.
	WrapperSlack = 128 << 20
	// ImageSide is the longest side of an image that is decoded or made.
	ImageSide = 16384
	// CutPixels is the most pixels in all the frames of an atlas that is repacked or unpacked.
	CutPixels = 1_000_000_000
	// Border is the widest extrusion or padding around a packed sprite.
	Border = 256
	// Scale is the largest factor by which a variant is enlarged.
	Scale = 16

	// TraceLineBytes is the longest line of a trace.
	TraceLineBytes = 1 << 20
	// FrameNumber is the last frame of a trace: over 500 years at 60 frames a second.
	FrameNumber = 1_000_000_000_000
	// FramesPerSecond is the highest frame rate of a trace.
	FramesPerSecond = 10_000
	// TraceNodes is the most nodes of a trace that are alive at once.
	TraceNodes = 150_000

	// ScannedBytes is the largest UI file, script or data table that is read for the art that it names.
	ScannedBytes = 64 << 20
	// ScannedValues is the most values of JSON or XML that are kept from one such file.
	ScannedValues = 2_000_000
	// NameBytes is the longest string of such a file that is taken for a name.
	NameBytes = 1 << 10

	// ConfigBytes is the largest atlas.toml.
	ConfigBytes = 128 << 10

	// LogLineBytes is the longest line of a log that holds a texture cache dump.
	LogLineBytes = 4 << 20
	// CacheTextures is the most textures in one texture cache dump.
	CacheTextures = 100_000

	// DocumentBytes is the largest scene, manifest or baseline file.
	DocumentBytes = 64 << 20
	// StateBytes is the largest file in which a command remembers its earlier runs.
	StateBytes = 512 << 20
	// SceneNodes is the most nodes in a scene, with its repeats expanded.
	SceneNodes = 250_000
	// SceneDepth is how deep nodes may nest, in a scene or a trace, and pushed scenes and pools.
	SceneDepth = 1000
	// SceneAnimationFrames is the most frames that a scene's animations hold, summed over its nodes.
	SceneAnimationFrames = 5_000_000
	// AnimationSteps is the most pictures in an animated preview.
	AnimationSteps = 10_000
	// AnimationPixels is the most pixels in all the pictures of an animated preview.
	AnimationPixels = 1_000_000_000
	// SheetFrames is the most frames on a contact sheet.
	SheetFrames = 10_000
	// BlurRadius is the largest blur radius, in texels.
	BlurRadius = 256
	// BlurSamples is the largest sample count of the engine's blur.
	BlurSamples = 32
)
