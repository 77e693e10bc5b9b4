package texture

import (
	"cmp"
	"image"
	"slices"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/texture/internal/packed"
)

// Engine is the settings that decide what loading a texture does. The zero
// value is an unchanged cocos2d-x 3.17 on a GPU with every format.
type Engine struct {
	Version Version
	Device  Device
	// DefaultFormat is what the game passed to setDefaultAlphaPixelFormat: one
	// of UploadFormats, or Auto. Zero is RGBA8888, which the Director sets.
	DefaultFormat PixelFormat
}

// Upload is the outcome of loading a texture.
type Upload struct {
	// Format is what the GPU holds.
	Format PixelFormat
	// Premultiplied is the engine's mark, which chooses a sprite's blend function.
	Premultiplied bool
	// ShaderMultiplies says that the colours are multiplied by alpha only after
	// they are filtered, by the shader that joins ETC1 to its alpha twin.
	ShaderMultiplies bool
	// Fallback says that the device lacks the file's format, so that the engine
	// decompresses it on the CPU.
	Fallback bool
	// Convertible says that the default format and metadata.pixelFormat apply.
	Convertible bool
	// Refusal says why the load fails, and is nil if it succeeds. The figures
	// are then what it would cost.
	Refusal *diag.Diagnostic
	// Misdrawn says why a texture that loads is drawn wrongly, and is otherwise nil.
	Misdrawn *diag.Diagnostic

	// Bytes is what the GPU holds, with block padding, mip levels and alpha twin.
	Bytes int64
	// EngineBytes is what getCachedTextureInfo reports, which omits those.
	EngineBytes int64
	// PeakBytes is the most held at once while loading, CPU and GPU together.
	PeakBytes int64
}

// RefusalMessage is the message of the Refusal, or empty.
func (u Upload) RefusalMessage() string {
	if u.Refusal == nil {
		return ""
	}
	return u.Refusal.Message
}

// Upload works out a load. requested is the metadata.pixelFormat of the plist
// that loads the texture, or empty.
func (e Engine) Upload(info Info, requested string) Upload {
	up := e.upload(info, requested)
	if up.Refusal = e.refusal(info); up.Refusal != nil {
		e.addWayOut(up.Refusal, info, requested)
	} else if up.Misdrawn = e.misdrawn(info, up); up.Misdrawn != nil {
		e.addWayOut(up.Misdrawn, info, requested)
	}
	return up
}

// upload is a load without its faults.
func (e Engine) upload(info Info, requested string) Upload {
	decoded, loadsTwin := e.decodedFormat(info), info.Twin != "" && e.Version.ReadsTwins()
	up := Upload{
		Format:           decoded,
		Premultiplied:    loadsTwin || e.marksPremultiplied(info, decoded),
		ShaderMultiplies: loadsTwin,
		Fallback:         info.Format.Compressed() && !decoded.Compressed(),
		Convertible:      e.converts(info, decoded),
	}
	wanted := cmp.Or(e.Version.RequestedFormat(requested), e.DefaultFormat, RGBA8888)
	if up.Convertible && wanted.row().family == plainFamily && (decoded != I8 || wanted != A8) {
		up.Format = wanted
	}
	if up.Convertible && slices.Contains(devices[e.gpu()].widens, up.Format) || wanted == RGBA8888 && e.widens(decoded) {
		up.Format = RGBA8888
	}

	up.EngineBytes = int64(info.Width) * int64(info.Height) * int64(up.Format.BitsPerPixel()) / 8
	up.Bytes = up.Format.Bytes(info.Width, info.Height, info.Levels)
	decodedBytes := decoded.Bytes(info.Width, info.Height, info.Levels)
	uploading := decodedBytes + up.Bytes
	if up.Format != decoded {
		uploading += up.Bytes // the converted copy
	}
	up.PeakBytes = max(info.FileBytes+info.inflateBuffer()+decodedBytes, uploading)
	if loadsTwin {
		// The twin loads while the first image is still held.
		twin := e.upload(info.twinInfo(), requested)
		up.PeakBytes = max(up.PeakBytes, decodedBytes+up.Bytes+twin.PeakBytes)
		up.Bytes += twin.Bytes
	}
	return up
}

// inflateBuffer is what unwrapping takes. The engine does not read a gzip's
// length, but doubles a buffer until it fits (ZipUtils.cpp).
func (i Info) inflateBuffer() int64 {
	if i.Wrapper != Gzip {
		return i.UnwrappedBytes
	}
	size := int64(256 << 10)
	for size < i.UnwrappedBytes {
		size *= 2
	}
	return size
}

// gpu is the profile that the version meets on the device.
func (e Engine) gpu() Device {
	if e.Device == IOS && e.Version.row().onlyMetal {
		return IOSMetal
	}
	return e.Device
}

// supports reports whether the engine hands the format to the GPU as it is.
func (e Engine) supports(format PixelFormat) bool {
	if format == BGRA8888 && e.Device == AnyDevice {
		return e.Version.row().metal // under GL it looks for an extension that only old PowerVR drivers have
	}
	return e.gpu().Supports(format)
}

// decodedFormat is what the loader hands to Texture2D (CCImage.cpp).
func (e Engine) decodedFormat(info Info) PixelFormat {
	version := e.Version.row()
	switch format := info.Format; {
	case info.Container == WebP && version.straightWebP,
		format == AI88 && info.isPicture() && version.greyAsColour:
		return RGBA8888
	case format == I8 && info.isPicture() && version.greyAsColour:
		return RGB888
	case e.supports(format), !format.Compressed(), !e.Version.reads(info), e.lacksFallback(info):
		return format
	case format == ETC1 && version.etc1AsETC2 && e.supports(ETC2RGB):
		return ETC2RGB
	case format == ETC1 && !version.etc1AsETC2:
		return RGB888
	}
	return RGBA8888
}

// isPicture tells a PNG, a JPEG and their like from a container of the GPU's own texels.
func (i Info) isPicture() bool { return i.Container.row().decode != nil }

// lacksFallback reports whether the engine gives up on a GPU without the format.
func (e Engine) lacksFallback(info Info) bool {
	family := info.Format.row().family
	return family == bgraFamily || family == etc2Family && info.Container == PVR3 || e.Version.row().noFallback
}

// converts reports whether the default format applies.
func (e Engine) converts(info Info, decoded PixelFormat) bool {
	if e.Version.row().convertsOnlyAlpha {
		return info.isPicture() && decoded.HasAlpha()
	}
	return (info.Levels <= 1 || e.Version.row().widens != nil) && slices.Contains([]PixelFormat{RGBA8888, RGB888, AI88, I8}, decoded)
}

// widens reports whether a file of 16 bits a pixel gives way to RGBA8888, where that is wanted (PixelFormatUtils.cpp).
func (e Engine) widens(stored PixelFormat) bool {
	version := e.Version.row()
	return slices.Contains(version.widens, stored) || e.gpu() == IOSMetal && slices.Contains(version.widensOnMetal, stored)
}

// marksPremultiplied is the engine's mark on a texture without a twin.
func (e Engine) marksPremultiplied(info Info, decoded PixelFormat) bool {
	switch version := e.Version.row(); {
	case info.Container == PVR3 && version.pvr3 == never, info.Container == WebP && version.straightWebP:
		return false
	case info.Container == PVR3 && version.pvr3 == ifPlain:
		return !decoded.Compressed() && info.Levels <= 1
	case info.Container == PKM && version.pkmOnAndroidOnly:
		return true
	}
	return info.Premultiplied || decoded == RGBA8888 && info.Container.row().premultiply != nil
}

// Sampled returns the bytes that a shader samples after that upload: multiplied
// by alpha where the engine does so, then cut to the upload's format. Despite
// the type, they are premultiplied only if the upload is marked so.
func (m *Image) Sampled(up Upload) *image.RGBA {
	out := m.uploaded(up)
	if up.ShaderMultiplies {
		Premultiply((*image.NRGBA)(out))
	}
	return out
}

func (m *Image) uploaded(up Upload) *image.RGBA {
	out := &image.RGBA{Pix: slices.Clone(m.Pixels.Pix), Stride: m.Pixels.Stride, Rect: m.Pixels.Rect}
	if multiply := m.Container.row().premultiply; multiply != nil && up.Premultiplied && !m.Premultiplied {
		scaleByAlpha((*image.NRGBA)(out), multiply)
	}
	if m.hasAlphaFile() && !up.ShaderMultiplies {
		eachRow((*image.NRGBA)(out), makeOpaque)
	}
	layout := up.Format.row().layout
	if layout == nil || up.Format == m.Format || up.Format == RGBA8888 {
		return out
	}
	if m.Format == RGB888 && up.Format == A8 { // convertRGB888ToA8 keeps the grey level
		for p := out.Pix; len(p) >= 4; p = p[4:] {
			p[3] = packed.Luma(p[0], p[1], p[2])
		}
	}
	layout.Unpack(out.Pix, layout.Pack(nil, out.Pix))
	if up.ShaderMultiplies { // a texture of its own, so the colours' format does not cut it
		for i := 3; i < len(out.Pix); i += 4 {
			out.Pix[i] = m.Pixels.Pix[i]
		}
	}
	return out
}
