package texture

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"path/filepath"
	"slices"
	"strings"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/files"
	"github.com/atlas/atlas/internal/plain"
)

// ErrNotPackaged is the cause of the refusal of a file that the engine could load, if it reached the device.
var ErrNotPackaged = errors.New("not in the package")

// Check reports why the texture would not load or would be drawn wrongly. The error is a [diag.Diagnostic].
func (e Engine) Check(info Info) error {
	up := e.Upload(info, "")
	if fault := cmp.Or(up.Refusal, up.Misdrawn); fault != nil {
		return *fault
	}
	return nil
}

// Capable lists the versions that load the texture and draw it rightly, with e's other settings.
func (e Engine) Capable(info Info) []Version { return e.capable(info, "") }

func (e Engine) capable(info Info, requested string) []Version {
	return VersionsWhere(func(v Version) bool { return Engine{v, e.Device, e.DefaultFormat}.draws(info, requested) })
}

func (e Engine) draws(info Info, requested string) bool {
	return e.refusal(info) == nil && e.misdrawn(info, e.upload(info, requested)) == nil
}

// addWayOut names the versions that do not have the fault, or else the devices, if there are any.
func (e Engine) addWayOut(fault *diag.Diagnostic, info Info, requested string) {
	if capable := e.capable(info, requested); capable != nil {
		choice := capable[len(capable)-1]
		if slices.Contains(capable, DefaultVersion) {
			choice = DefaultVersion
		}
		fault.Fix, fault.Option = fault.Fix+", or name the engine if it is "+Titles(capable), "engine "+choice.String()
		return
	}
	capable := slices.DeleteFunc(Devices(), func(d Device) bool {
		return d == AnyDevice || d == IOSMetal && !e.Version.row().metal || !Engine{e.Version, d, e.DefaultFormat}.draws(info, requested)
	})
	if len(capable) > 0 {
		fault.Fix, fault.Option = fault.Fix+", or name the device if it is "+plain.List(names(capable), "or"), "device "+capable[0].String()
	}
}

func refused(fix, format string, args ...any) *diag.Diagnostic {
	return new(diag.Errorf("", 0, format, args...).WithFix("%s", fix))
}

func (e Engine) refusal(info Info) *diag.Diagnostic {
	if refusal := e.loaderRefusal(info); refusal != nil {
		return refusal
	}
	if refusal := e.gpuRefusal(info); refusal != nil {
		return refusal
	}
	if e.Device.Android() && files.HasExt(info.Path, ".gz") {
		return new(refused("use a CCZ, or take .gz off its name", "an Android project of %s leaves every *.gz out of its package", e.Version.Title()).
			Because(ErrNotPackaged))
	}
	return nil
}

func (e Engine) loaderRefusal(info Info) *diag.Diagnostic {
	version, engine := e.Version.row(), e.Version.Title()
	byUIKit := version.uiKit && e.Device.Apple() && info.isPicture() && info.Container != WebP
	switch {
	case version.byName && info.Wrapper != Bare && info.Container != PVR2 && info.Container != PVR3:
		return refused("store it bare", "%s unwraps only a PVR, and this is a %s", engine, info.Kind())
	case version.byName && !namedForLoader(info, byUIKit):
		return refused("name it for what it is", "%s goes by a file's name, and this is a %s", engine, info.Kind())
	case byUIKit:
		return nil
	case info.Variant != "":
		return refused(exportOtherwise, "%s does not read a %s file with %s", engine, info.Container, info.Variant)
	case version.loads[info.Container] == 0:
		return refused(exportOtherwise, "%s does not read %s files", engine, info.Container)
	case !e.Version.reads(info):
		return refused(exportOtherwise, "%s does not read %s from a %s file", engine, info.Format, info.Container)
	case info.CgBI:
		return refused("ship the original PNG, and turn off Xcode's Compress PNG Files",
			"%s does not read a PNG that Xcode has rewritten (CgBI)", engine)
	case info.Container == PKM && version.pkmOnAndroidOnly && !e.Device.Android() && e.Device != AnyDevice:
		return refused(exportOtherwise, "%s reads a PKM only on Android", engine)
	}
	return nil
}

// namedForLoader reports whether 2.2 finds the right loader. It searches the whole
// path for each extension in turn, and guesses only if it finds none (CCTextureCache.cpp).
func namedForLoader(info Info, byUIKit bool) bool {
	if info.Path == "" {
		return true
	}
	name := strings.ToLower(filepath.Base(info.Path)) // what lies above the game's folder is not the game's
	has := func(extension string) bool { return strings.Contains(name, extension) }
	for _, named := range []Container{PVR3, PKM, PNG, JPEG, TIFF, WebP} {
		switch {
		case !slices.ContainsFunc(named.row().extensions, has):
		case named == PVR3:
			inCCZ := info.Wrapper == CCZ || info.Wrapper == EncryptedCCZ
			return (info.Container == PVR2 || info.Container == PVR3) && has(".ccz") == inCCZ && (info.Wrapper != Gzip || has(".gz"))
		case named == PKM, named == WebP:
			return info.Container == named
		default:
			return info.Container == named || byUIKit
		}
	}
	return info.isPicture() && info.Container != WebP
}

func (e Engine) gpuRefusal(info Info) *diag.Diagnostic {
	device, engine := e.gpu(), e.Version.Title()
	side, pvrtc := max(info.Width, info.Height), info.Format.row().family == pvrtcFamily
	powerOfTwo := bits.OnesCount(uint(info.Width)) == 1 && bits.OnesCount(uint(info.Height)) == 1
	switch {
	case side > device.MaxSide():
		return refused("split it, or scale it down", "a side of %d is over the limit of %d on %s, so %s refuses it", side, device.MaxSide(), device, engine)
	case info.Format == BGRA8888 && !e.supports(BGRA8888):
		return refused("export it as RGBA8888", "%s has no fallback for BGRA8888, which under OpenGL needs an extension that almost no GPU has", engine)
	case !e.supports(info.Format) && e.lacksFallback(info):
		return refused(exportOtherwise, "%s lacks %s, and %s has no fallback for it in a %s file", device, info.Format, engine, info.Container)
	case info.Format == ETC1 && info.Container == PVR3 && e.supports(ETC1) && info.Levels > 1 &&
		min(info.Width, info.Height)>>(info.Levels-1) < 4:
		// It gives each level at least 2x2 blocks, and GL refuses a level of the wrong length (CCImage.cpp).
		return refused("export it without mip levels", "%s misreads the smallest mip levels of ETC1 in a PVR", engine)
	case pvrtc && !powerOfTwo:
		return refused("export it at such a size", "the sides of a PVRTC texture must be powers of two for %s", engine)
	case pvrtc && devices[device].squarePVRTC && info.Width != info.Height:
		return refused("export it square", "a PVRTC texture must be square for %s on %s", engine, device)
	case info.Levels > 1 && !powerOfTwo && device.MipmapsNeedPowerOfTwo():
		// OpenGL ES 2.0, 3.7.1: such a level above the first is an invalid value.
		return refused("export it without mip levels, or with sides that are powers of two",
			"%s cannot upload mip levels of %dx%d on %s: OpenGL ES 2 needs sides that are powers of two", engine, info.Width, info.Height, device)
	}
	return nil
}

// misdrawn finds what spoils a texture that loads.
func (e Engine) misdrawn(info Info, up Upload) *diag.Diagnostic {
	engine := e.Version.Title()
	warning := func(fix, format string, args ...any) *diag.Diagnostic {
		return new(diag.Warningf("", 0, format, args...).WithFix("%s", fix))
	}
	switch blendsPVR3 := info.Container == PVR3 && info.Format.HasAlpha() && info.Format != A8; {
	case info.Twin != "" && !up.ShaderMultiplies:
		return warning("use a format with alpha", "%s reads no alpha twin, so it draws opaque boxes", engine)
	case info.MaliAlpha != "":
		return warning(fmt.Sprintf("unless the game has a shader of its own for it, rename it to %s", filepath.Base(info.Path)+TwinSuffix),
			"%s does not read alpha from %s, so it draws opaque boxes", engine, filepath.Base(info.MaliAlpha))
	case blendsPVR3 && up.Premultiplied && !info.Premultiplied:
		return warning("export it premultiplied", "%s blends this PVR v3 as premultiplied, and its alpha is straight, so it draws halos", engine)
	case blendsPVR3 && !up.Premultiplied && info.Premultiplied && e.Version.row().pvr3 == never:
		return warning("export it with straight alpha, or have the game call PVRImagesHavePremultipliedAlpha",
			"%s ignores that a PVR v3 is marked premultiplied, so it draws dark edges", engine)
	case blendsPVR3 && !up.Premultiplied && info.Premultiplied:
		return warning("export it with straight alpha",
			"%s never blends a compressed or mipmapped texture as premultiplied, so it draws dark edges", engine)
	case e.Version.row().spoilsGrey && (info.Format == I8 || info.Format == AI88) && up.Format == RGBA8888:
		return warning("save it in colour", "%s mixes up the channels of a grey image as it widens it to RGBA8888", engine)
	}
	return nil
}
