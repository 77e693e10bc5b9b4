package plistfmt

// Kind is what a plist is for.
type Kind uint8

// The kinds of plist that a game's folders hold.
const (
	KindOther Kind = iota
	KindAtlas
	KindAnimations
	KindParticles
	KindPhysicsShapes
	KindBundleInfo
)

// String names the kind with its article, for a sentence.
func (k Kind) String() string {
	return [...]string{
		KindOther:         "a plist of other data",
		KindAtlas:         "a sprite atlas",
		KindAnimations:    "a list of animations",
		KindParticles:     "a particle effect",
		KindPhysicsShapes: "a list of physics shapes",
		KindBundleInfo:    "an app's Info.plist",
	}[k]
}

func kindOf(root value) Kind {
	switch {
	case root.get("frames").is(typeDict):
		return KindAtlas
	case root.get("animations").is(typeDict):
		return KindAnimations
	case root.get("metadata").get("textureFileName") != nil:
		return KindAtlas // one that has lost its frames
	case root.get("maxParticles") != nil, root.get("emitterType") != nil:
		return KindParticles
	case root.get("bodies") != nil:
		return KindPhysicsShapes
	case root.get("CFBundleIdentifier") != nil, root.get("CFBundleExecutable") != nil:
		return KindBundleInfo
	}
	return KindOther
}
