// Package limit states how large an input atlas accepts. Each limit lies well
// above what real games bring, so that passing one means a damaged file.
// A limit whose name does not end in Bytes has its unit after it.
package limit

const (
	// PlistBytes is the largest plist file.
	PlistBytes = 48 << 20
	// PlistDepth is how deep dictionaries and arrays may nest.
	PlistDepth = 64 // levels
	// PlistValues is the most values in a plist, counting a shared one each time.
	PlistValues = 2_000_000 // values
	// PlistOddities is the most absent, stray or misread keys that are recorded for a plist.
	PlistOddities = 50_000 // keys
	// Frames is the most frames in one atlas.
	Frames = 200_000 // frames

	// TextureBytes is the largest texture file, before or after it is inflated.
	TextureBytes = 1<<30 + 1<<29
	// WrapperSlackBytes is how far a CCZ or gzip may inflate past what its texture needs, and the largest TIFF inside one.
	WrapperSlackBytes = 128 << 20
	// ImageSide is the longest side of an image that is decoded or made.
	ImageSide = 16384 // pixels
	// CutPixels is the most pixels in all the frames of an atlas that is repacked or unpacked.
	CutPixels = 1_000_000_000 // pixels
	// Border is the widest extrusion or padding around a packed sprite.
	Border = 256 // pixels
	// MeshVertices is the most vertices that are traced round one frame.
	MeshVertices = 256 // vertices
	// Scale is the largest factor by which a variant is enlarged.
	Scale = 16 // times

	// TraceLineBytes is the longest line of a trace.
	TraceLineBytes = 1 << 20
	// FrameNumber is the last frame of a trace: over 500 years at 60 frames a second.
	FrameNumber = 1_000_000_000_000 // frames
	// FramesPerSecond is the highest frame rate of a trace.
	FramesPerSecond = 10_000 // frames a second
	// TraceNodes is the most nodes of a trace that are alive at once.
	TraceNodes = 150_000 // nodes

	// ScannedBytes is the largest UI file, script or data table that is read for the art that it names.
	ScannedBytes = 64 << 20
	// ScannedValues is the most values of JSON or XML that are kept from one such file.
	ScannedValues = 2_000_000 // values
	// NameBytes is the longest string of such a file that is taken for a name.
	NameBytes = 1 << 10

	// ConfigBytes is the largest atlas.toml.
	ConfigBytes = 128 << 10

	// LogLineBytes is the longest line of a log that holds a texture cache dump.
	LogLineBytes = 4 << 20
	// CacheTextures is the most textures in one texture cache dump.
	CacheTextures = 100_000 // textures

	// DocumentBytes is the largest scene, manifest or baseline file.
	DocumentBytes = 64 << 20
	// StateBytes is the largest file in which a command remembers its earlier runs.
	StateBytes = 512 << 20
	// SceneNodes is the most nodes in a scene, with its repeats expanded.
	SceneNodes = 250_000 // nodes
	// SceneDepth is how deep nodes may nest, in a scene or a trace, and pushed scenes and pools.
	SceneDepth = 1000 // levels
	// SceneAnimationFrames is the most frames that a scene's animations hold, summed over its nodes.
	SceneAnimationFrames = 5_000_000 // frames
	// AnimationSteps is the most pictures in an animated preview.
	AnimationSteps = 10_000 // pictures
	// AnimationPixels is the most pixels in all the pictures of an animated preview.
	AnimationPixels = 1_000_000_000 // pixels
	// SheetFrames is the most frames on a contact sheet.
	SheetFrames = 10_000 // frames
	// BlurRadius is the largest blur radius.
	BlurRadius = 256 // texels
	// BlurSamples is the largest sample count of the engine's blur.
	BlurSamples = 32 // samples
)
