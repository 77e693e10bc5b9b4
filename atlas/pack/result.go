package pack

import "github.com/atlas/atlas/texture"

// Result is files that are proven and not yet written.
type Result struct {
	Pages []Page // none from Unpack
	Files []File // a texture comes before its plist
	// Warnings say what could not be kept as it was, or done as it is by default.
	Warnings []string

	out    string   // the plist that was asked for
	inputs []string // the files that it was made from
}

// File is one output.
type File struct {
	Path string
	Data []byte
}

// Page describes a plist and its texture.
type Page struct {
	Plist   string  `json:"plist"`
	Texture string  `json:"texture"`
	Width   int     `json:"width"`
	Height  int     `json:"height"`
	Scale   float64 `json:"scale"`
	Frames  int     `json:"frames"`
	// Occupancy is the share of the page, from 0 to 1, that lies under a frame. Borders do not count.
	Occupancy float64 `json:"occupancy"`
	// PixelFormat and Bytes are what Options.Engine puts on the GPU.
	PixelFormat texture.PixelFormat `json:"pixelFormat"`
	Bytes       int64               `json:"bytes"`
	// LargestError is how far any channel of a frame is from its source, from 0
	// to 255, with colour weighted by alpha. Scaling does not count.
	LargestError int `json:"largestError"`
}
