package game

// readTileMap reads a map or a tile set of Tiled, as CCTMXXMLParser.cpp does.
func readTileMap(r *reading, data []byte) error {
	return r.eachElement(data, func(e element) {
		switch e.Name.Local {
		case "tileset":
			r.addBeside(Use{Line: e.line, Kind: KindFile, Name: e.attr("source"), As: AsTileMap})
		case "image":
			r.addBeside(Use{Line: e.line, Kind: KindTexture, Name: e.attr("source"), As: AsTileMap, Needs: NeedsLayout})
		}
	})
}
