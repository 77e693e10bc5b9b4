package texture

import (
	"cmp"
	"fmt"
	"image"
	"math/bits"
	"slices"

	"github.com/atlas/atlas/texture/internal/packed"
)

// Engine is the settings that decide what loading a texture does. The zero
// value is an unchanged engine on a GPU with every format.
type Engine struct {
	Device Device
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
	// Refusal says why the load fails, and is empty if it succeeds. The figures
	// are then what it would cost.
	Refusal string

	// Bytes is what the GPU holds, with block padding, mip levels and alpha twin.
	Bytes int64
	// EngineBytes is what getCachedTextureInfo reports, which omits those.
	EngineBytes int64
	// PeakBytes is the most held at once while loading, CPU and GPU together.
	PeakBytes int64
}

// Upload works out a load. requested is the metadata.pixelFormat of the plist
// that loads the texture, or empty.
func (e Engine) Upload(info Info, requested string) Upload {
	decoded := e.decodedFormat(info)
	up := Upload{
		Format:           decoded,
		Premultiplied:    info.Premultiplied || info.loaderMultiplies() != nil || info.engineLoadsTwin(),
		ShaderMultiplies: info.engineLoadsTwin(),
		Fallback:         decoded != info.Format,
		Convertible:      info.Levels <= 1 && slices.Contains([]PixelFormat{RGBA8888, RGB888, AI88, I8}, decoded),
		Refusal:          e.refusal(info),
	}
	wanted := cmp.Or(RequestedFormat(requested), e.DefaultFormat, RGBA8888)
	if up.Convertible && wanted.row().plistNames != nil && (decoded != I8 || wanted != A8) {
		up.Format = wanted
	}
	if up.Convertible && slices.Contains(devices[e.Device].widens, up.Format) {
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
	if info.Twin != "" {
		// The twin loads while the first image is still held.
		twin := e.Upload(info.twinInfo(), requested)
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

// decodedFormat is what the loader hands to Texture2D (CCImage.cpp).
func (e Engine) decodedFormat(info Info) PixelFormat {
	switch {
	case e.Device.Supports(info.Format), !info.Format.Compressed(), !info.engineReads():
		return info.Format
	case info.Format == ETC1:
		return RGB888
	case info.lacksFallback():
		return info.Format
	}
	return RGBA8888
}

func (i Info) engineReads() bool {
	return i.Variant == "" && i.Container.row().loads&i.Format.row().family != 0
}

// lacksFallback reports whether the engine gives up on a GPU without the format.
func (i Info) lacksFallback() bool {
	family := i.Format.row().family
	return family == bgraFamily || family == etc2Family && i.Container == PVR3
}

func (e Engine) refusal(info Info) string {
	device, side := e.Device, max(info.Width, info.Height)
	pvrtc := info.Format.row().family == pvrtcFamily
	switch {
	case info.Variant != "":
		return fmt.Sprintf("the engine does not read a %s file with %s", info.Container, info.Variant)
	case !info.engineReads():
		return fmt.Sprintf("the engine does not read %s from a %s file", info.Format, info.Container)
	case info.CgBI && !devices[device].apple:
		return "the engine reads a PNG that Xcode has rewritten (CgBI) only on iOS"
	case side > device.MaxSide():
		return fmt.Sprintf("a side of %d is over the limit of %d on %s", side, device.MaxSide(), device)
	case !device.Supports(info.Format) && info.lacksFallback():
		return fmt.Sprintf("%s lacks %s, and the engine has no fallback for it in a %s file", device, info.Format, info.Container)
	case info.Format == ETC1 && info.Container == PVR3 && device.Supports(ETC1) && info.Levels > 1 &&
		min(info.Width, info.Height)>>(info.Levels-1) < 4:
		// It gives each level at least 2x2 blocks, and GL refuses a level of the wrong length (CCImage.cpp).
		return "the engine misreads the smallest mip levels of ETC1 in a PVR"
	case pvrtc && (bits.OnesCount(uint(info.Width)) != 1 || bits.OnesCount(uint(info.Height)) != 1):
		return "the sides of a PVRTC texture must be powers of two"
	case pvrtc && devices[device].squarePVRTC && info.Width != info.Height:
		return fmt.Sprintf("a PVRTC texture must be square on %s", device)
	}
	return ""
}

// loaderMultiplies is how the engine multiplies the colours by alpha, or nil.
func (i Info) loaderMultiplies() func(c, a uint32) uint32 {
	if i.Premultiplied || i.Format != RGBA8888 {
		return nil
	}
	return i.Container.row().premultiply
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
	if multiply := m.loaderMultiplies(); multiply != nil {
		scaleByAlpha((*image.NRGBA)(out), multiply)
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
	if m.Twin != "" { // a texture of its own, so the colours' format does not cut it
		for i := 3; i < len(out.Pix); i += 4 {
			out.Pix[i] = m.Pixels.Pix[i]
		}
	}
	return out
}
