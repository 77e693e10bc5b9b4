package texture_test

import (
	"fmt"
	"log"

	"github.com/atlas/atlas/texture"
)

// The same file costs several times as much on a GPU that lacks its format.
func Example() {
	info, err := texture.Probe("testdata/fixtures/etc1.pkm", texture.Key{})
	if err != nil {
		log.Fatal(err)
	}
	for _, device := range []texture.Device{texture.AndroidETC1, texture.Desktop} {
		upload := texture.Engine{Device: device}.Upload(info, "")
		fmt.Printf("%s: %dx%d %s, %d bytes\n", device, info.Width, info.Height, upload.Format, upload.Bytes)
	}
	// Output:
	// android-etc1: 23x19 ETC, 240 bytes
	// desktop: 23x19 RGBA8888, 1748 bytes
}

func ExampleDecode() {
	key, err := texture.ParseKey("00000001000000020000000300000004")
	if err != nil {
		log.Fatal(err)
	}
	img, err := texture.Decode("testdata/fixtures/encrypted.pvr.ccz", key)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(img.Kind(), img.Format, img.Straight().Bounds())
	// Output: PVR v2 in encrypted CCZ RGBA8888 (0,0)-(32,32)
}
