package texture

import (
	"github.com/atlas/atlas/internal/limit"
)

// Device is the profile of a kind of GPU. The zero value has every format.
type Device uint8

// The device profiles.
const (
	AnyDevice Device = iota
	AndroidETC1
	AndroidETC2
	IOS
	IOSMetal
	Desktop
)

var devices = [...]struct {
	name, description string
	maxSide           int
	families          family
	squarePVRTC       bool
	android, apple    bool
	// es2 says that the engine gets a context of OpenGL ES 2, without GL_OES_texture_npot.
	es2 bool
	// widens is the formats that the engine turns into RGBA8888, even when asked for them.
	widens []PixelFormat
}{
	AnyDevice: {
		name: "any", description: "a GPU with every format",
		maxSide: limit.ImageSide, families: ^family(0),
	},
	AndroidETC1: {
		name: "android-etc1", description: "an OpenGL ES 2 phone with ETC1 only",
		maxSide: 4096, families: plainFamily | etc1Family, android: true, es2: true,
	},
	AndroidETC2: {
		name: "android-etc2", description: "an OpenGL ES 3.2 phone with ETC1, ETC2 and ASTC",
		maxSide: 8192, families: plainFamily | etc1Family | etc2Family | astcFamily, android: true,
	},
	// iOS announces neither ETC1 nor BGRA by the extension that the engine looks
	// for (CCConfiguration.cpp), and its OpenGL ES stops at 4096.
	IOS: {
		name: "ios", description: "an iPhone or iPad on OpenGL ES, with PVRTC, ETC2 and ASTC",
		maxSide: 4096, families: plainFamily | pvrtcFamily | etc2Family | astcFamily, squarePVRTC: true, apple: true, es2: true,
	},
	IOSMetal: {
		name: "ios-metal", description: "an iPhone or iPad on Metal, with PVRTC, ETC1, ETC2 and ASTC",
		maxSide: 16384, families: plainFamily | bgraFamily | pvrtcFamily | etc1Family | etc2Family | astcFamily,
		squarePVRTC: true, apple: true, widens: []PixelFormat{RGB888, AI88, I8},
	},
	Desktop: {
		name: "desktop", description: "Windows, macOS or Linux with DXT",
		maxSide: 16384, families: plainFamily | s3tcFamily,
	},
}

// Devices lists the profiles, the default first.
func Devices() []Device {
	list := make([]Device, len(devices))
	for i := range list {
		list[i] = Device(i)
	}
	return list
}

// ParseDevice finds a profile by name, in any case.
func ParseDevice(name string) (Device, error) { return parseName("device", name, Devices()) }

func (d Device) String() string { return devices[d].name }

// Description says in a few words what the profile stands for.
func (d Device) Description() string { return devices[d].description }

// MaxSide is the longest side of a texture that the device loads.
func (d Device) MaxSide() int { return devices[d].maxSide }

// Supports reports whether the GPU takes the format as it is.
func (d Device) Supports(f PixelFormat) bool { return devices[d].families&f.row().family != 0 }

// Android reports whether the profile is of an Android phone.
func (d Device) Android() bool { return devices[d].android }

// Apple reports whether the profile is of an iPhone or iPad.
func (d Device) Apple() bool { return devices[d].apple }

// MipmapsNeedPowerOfTwo reports whether the GPU refuses mip levels on other sides.
func (d Device) MipmapsNeedPowerOfTwo() bool { return devices[d].es2 }
