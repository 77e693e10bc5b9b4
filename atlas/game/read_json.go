package game

import (
	"encoding/json"

	"github.com/atlas/atlas/internal/files"
)

// readJSON reads an armature of Cocos Studio 1. Its loader pairs each plist
// with its namesake PNG, whatever the plist says (CCDataReaderHelper.cpp).
func readJSON(r *reading, data []byte) error {
	var armature struct {
		Plists []string `json:"config_file_path"`
	}
	if err := json.Unmarshal(files.Text(data), &armature); err != nil {
		return r.damaged(0, "the JSON is damaged")
	}
	for _, plist := range armature.Plists {
		r.addBeside(Use{Kind: KindPlist, Name: files.TrimExt(plist) + ".plist", With: files.TrimExt(plist) + ".png", As: AsArmature})
	}
	return nil
}
