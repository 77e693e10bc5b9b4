package texture

import (
	"fmt"
	"strings"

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
	// apple says that the engine's libpng has the patch for CgBI.
	apple bool
	// widens is the formats that the engine turns into RGBA8888, even when asked for them.
	widens []PixelFormat
}{
	AnyDevice: {
		name: "any", description: "a GPU with every format",
		maxSide: limit.ImageSide, families: ^family(0), apple: true,
	},
	AndroidETC1: {
		name: "android-etc1", description: "an OpenGL ES 2 phone with ETC1 only",
		maxSide: 4096, families: plainFamily | etc1Family,
	},
	AndroidETC2: {
		name: "android-etc2", description: "an OpenGL ES 3.2 phone with ETC1, ETC2 and ASTC",
		maxSide: 8192, families: plainFamily | etc1Family | etc2Family | astcFamily,
	},
	// iOS announces neither ETC1 nor BGRA by the extension that the engine looks
	// for (CCConfiguration.cpp), and its OpenGL ES stops at 4096.
	IOS: {
		name: "ios", description: "an iPhone or iPad on OpenGL ES, with PVRTC, ETC2 and ASTC",
		maxSide: 4096, families: plainFamily | pvrtcFamily | etc2Family | astcFamily, squarePVRTC: true, apple: true,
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
func ParseDevice(name string) (Device, error) {
	var names []string
	for _, d := range Devices() {
		if strings.EqualFold(d.String(), name) {
			return d, nil
		}
		names = append(names, d.String())
	}
	return 0, fmt.Errorf("unknown device %q; choose one of %s", name, strings.Join(names, ", "))
}

func (d Device) String() string { return devices[d].name }

// Description says in a few words what the profile stands for.
func (d Device) Description() string { return devices[d].description }

// MaxSide is the longest side of a texture that the device loads.
func (d Device) MaxSide() int { return devices[d].maxSide }

// Supports reports whether the GPU takes the format as it is.
func (d Device) Supports(f PixelFormat) bool { return devices[d].families&f.row().family != 0 }
