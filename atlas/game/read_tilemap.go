package game

import (
	"bufio"
	"encoding/base64"
	"encoding/binary"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"

	"github.com/atlas/atlas/internal/limit"
)

// readTileMap reads a map or a tile set of Tiled, as CCTMXXMLParser.cpp does.
func readTileMap(r *reading, data []byte) error {
	root, err := r.parseXML(data)
	drawn := drawnTileSets(root)
	for n := range root.all() {
		switch n.key {
		case "tileset":
			r.addBeside(Use{Line: n.line, Kind: KindFile, Name: n.get("source").text, As: AsTileMap})
		case "image": // games load those of image layers and of single tiles for themselves
			use := Use{Line: n.line, Kind: KindTexture, Name: n.get("source").text, As: AsTileMap, Needs: NeedsLayout}
			if !drawn[n] {
				use.Certainty = Possible
			}
			r.addBeside(use)
		case "property":
			r.mention(n.line, n.get("value").text, 0)
		case "object": // games name an object for what they put there
			r.mention(n.line, n.get("name").text, 0)
			r.mention(n.line, n.get("type").text, 0)
		}
	}
	return err
}

// drawnTileSets returns the images that the engine loads. It gives each visible layer
// one tile set, that of its highest tile, and loads no other (CCTMXTiledMap.cpp).
func drawnTileSets(root *node) map[*node]bool {
	drawn := map[*node]bool{}
	if root.key == "tileset" {
		drawn[root.get("image")] = true
	}
	var sets []*node
	var highest []uint32
	budget := &io.LimitedReader{N: limit.ScannedBytes} // for all layers, once they are inflated
	for n := range root.all() {
		switch {
		case n.key == "tileset":
			sets = append(sets, n)
		case n.key == "layer" && n.get("visible").text != "0":
			highest = append(highest, highestTile(n.get("data"), budget))
		}
	}
	slices.Sort(highest)
	for _, set := range slices.Backward(sets) {
		if from, _ := slices.BinarySearch(highest, max(1, tileNumber(set.get("firstgid").text))); from < len(highest) {
			drawn[set.get("image")], highest = true, highest[:from]
		}
	}
	return drawn
}

const tileMask = 1<<29 - 1 // the bits above flip a tile

func tileNumber(text string) uint32 {
	n, _ := strconv.ParseUint(strings.TrimSpace(text), 10, 32)
	return uint32(n) & tileMask
}

// highestTile reads as much of a layer as it can.
func highestTile(data *node, budget *io.LimitedReader) (highest uint32) {
	text := data.get("").text
	if data.get("encoding").text != "base64" {
		for cell := range strings.SplitSeq(text, ",") {
			highest = max(highest, tileNumber(cell))
		}
		for _, tile := range data.children {
			highest = max(highest, tileNumber(tile.get("gid").text))
		}
		return highest
	}
	tiles := base64.NewDecoder(base64.StdEncoding, strings.NewReader(strings.Join(strings.Fields(text), "")))
	var err error
	switch data.get("compression").text {
	case "gzip":
		tiles, err = gzip.NewReader(tiles)
	case "zlib":
		tiles, err = zlib.NewReader(tiles)
	}
	budget.R = tiles
	var tile [4]byte
	for buffered := bufio.NewReader(budget); err == nil; _, err = io.ReadFull(buffered, tile[:]) {
		highest = max(highest, binary.LittleEndian.Uint32(tile[:])&tileMask)
	}
	return highest
}
