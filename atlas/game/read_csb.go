package game

import (
	"bytes"
	"iter"
	"runtime"
	"slices"
	"strings"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/atlas/atlas/internal/limit"
)

// The fields of the tables in CSParseBinary.fbs and its kin, by table.
const (
	csbVersion, csbTextures, csbNodeTree, csbAction = 0, 1, 3, 4
	csbClass, csbChildren, csbOptions               = 0, 1, 2
	csbPath, csbPlist, csbResourceType              = 0, 1, 2
	csbName, csbCustomProperty                      = 0, 17
	csbTimeLines, csbFrames                         = 2, 2
	csbTextureFrame, csbTextureFile                 = 3, 2
	csbTabItems, csbTabHeader, csbTabContainer      = 7, 0, 1
)

// csbStart is how far into a file its build id lies, at the most.
const csbStart = 256

// csbBuilds are the build ids of the engine's readers, which share one layout: its own, and that of the later editor.
var csbBuilds = []string{"2.1.0.0", "10.0.3000.0"}

// readCSB reads what Cocos Studio 2 publishes, as CSLoader.cpp does.
func readCSB(r *reading, data []byte) (err error) {
	const studio1Description = 32 // the header of version 1's binary files starts with a text of that length
	if len(data) > 2*studio1Description && isText(data[:4]) && data[3] != 0 && data[studio1Description-1] == 0 {
		return r.otherVersion("the file is in the binary form of Cocos Studio 1, which atlas does not read")
	}
	// Where only the start is damaged, the strings that follow it can all be made out.
	r.legible = bytes.Contains(data[:min(len(data), csbStart)], []byte(csbBuilds[0]+"\x00"))
	// Package flatbuffers checks no offset, and leaves that to the bounds of the slice.
	defer func() {
		if cause := recover(); cause != nil {
			if _, outOfBounds := cause.(runtime.Error); !outOfBounds {
				panic(cause)
			}
			err = r.damaged(0, "the .csb is cut off, or is not one of Cocos Studio 2")
		}
	}()
	c := csbReader{reading: r, budget: len(data)}
	root := flatTable{Bytes: slices.Clip(data), Pos: flatbuffers.GetUOffsetT(data)}
	version := root.string(csbVersion)
	if !slices.Contains(csbBuilds, version) {
		if version == "" || strings.Trim(version, "0123456789.") != "" {
			if root.Pos < csbStart && root.offset(csbNodeTree) != 0 {
				return r.otherVersion("the .csb has no build id, as those of Cocos Studio 2.0 have none, and atlas reads %s", csbBuilds[0])
			}
			return r.damaged(0, "the file is not a .csb of Cocos Studio 2")
		}
		return r.otherVersion("the .csb is of build %s, and the engine reads %s", version, csbBuilds[0])
	}
	r.legible = false
	for at := range c.vector(root, csbTextures) {
		r.add(Use{Kind: KindPlist, Name: root.stringAt(at), As: AsAtlas})
	}
	c.node(root.table(csbNodeTree), 0)
	for timeline := range c.tables(root.table(csbAction), csbTimeLines) {
		for frame := range c.tables(timeline, csbFrames) {
			c.resourceData(frame.table(csbTextureFrame).table(csbTextureFile), resource{as: AsAnimation})
		}
	}
	if c.budget < 0 {
		return r.damaged(0, "the nodes of the .csb hold each other, or nest more than %d deep", limit.SceneDepth)
	}
	return nil
}

type csbReader struct {
	*reading
	budget int // offsets may be shared, so a small file could take for ever
}

func (c *csbReader) node(tree flatTable, depth int) {
	if depth > limit.SceneDepth {
		c.budget = -1
		return
	}
	class, options := tree.string(csbClass), tree.table(csbOptions).table(0)
	c.widget(class, options)
	if class == "TabControl" {
		for item := range c.tables(options, csbTabItems) {
			c.widget("TabHeader", item.table(csbTabHeader))
			c.node(item.table(csbTabContainer), depth+1)
		}
	}
	for child := range c.tables(tree, csbChildren) {
		c.node(child, depth+1)
	}
}

func (c *csbReader) widget(class string, options flatTable) {
	w, common := widgets[class], flatTable{}
	if len(w.slots) > 0 && class != "UserCamera" && class != "GameNode3D" {
		common = options.table(0)
	}
	res := resource{class: class, node: common.string(csbName), nineSlice: w.nineSlice != 0 && options.byte(w.nineSlice) != 0}
	c.mention(0, common.string(csbCustomProperty), 0)
	for _, slot := range w.slots {
		switch res.as = slot.as; class {
		case "ProjectNode":
			res.path = options.string(slot.field)
			c.resource(res)
		case "ArmatureNode":
			res.path = options.table(slot.field).string(1)
			c.resource(res)
		default:
			c.resourceData(options.table(slot.field), res)
		}
	}
}

func (c *csbReader) resourceData(data flatTable, res resource) {
	res.path, res.plist, res.isFrame = data.string(csbPath), data.string(csbPlist), data.byte(csbResourceType) == 1
	c.resource(res)
}

// vector yields the position of each offset in a vector.
func (c *csbReader) vector(t flatTable, field int) iter.Seq[flatbuffers.UOffsetT] {
	return func(yield func(flatbuffers.UOffsetT) bool) {
		offset := t.offset(field)
		if offset == 0 {
			return
		}
		table := flatbuffers.Table(t)
		for i := range table.VectorLen(offset) {
			c.budget -= flatbuffers.SizeUOffsetT
			if c.budget < 0 || !yield(table.Vector(offset)+flatbuffers.UOffsetT(i*flatbuffers.SizeUOffsetT)) {
				return
			}
		}
	}
}

func (c *csbReader) tables(t flatTable, field int) iter.Seq[flatTable] {
	return func(yield func(flatTable) bool) {
		for at := range c.vector(t, field) {
			if !yield(t.tableAt(at)) {
				return
			}
		}
	}
}

// A flatTable reads the fields of a table by number. The zero value is an absent table, whose fields are all absent.
type flatTable flatbuffers.Table

func (t flatTable) offset(field int) flatbuffers.UOffsetT {
	if t.Bytes == nil {
		return 0
	}
	slot := flatbuffers.VOffsetT((flatbuffers.VtableMetadataFields + field) * flatbuffers.SizeVOffsetT)
	return flatbuffers.UOffsetT((*flatbuffers.Table)(&t).Offset(slot))
}

func (t flatTable) table(field int) flatTable {
	if offset := t.offset(field); offset != 0 {
		return t.tableAt(t.Pos + offset)
	}
	return flatTable{}
}

func (t flatTable) tableAt(at flatbuffers.UOffsetT) flatTable {
	return flatTable{Bytes: t.Bytes, Pos: (*flatbuffers.Table)(&t).Indirect(at)}
}

func (t flatTable) string(field int) string {
	if offset := t.offset(field); offset != 0 {
		return t.stringAt(t.Pos + offset)
	}
	return ""
}

// stringAt leaves out a string that is too long for a name.
func (t flatTable) stringAt(at flatbuffers.UOffsetT) string {
	if text := (*flatbuffers.Table)(&t).ByteVector(at); len(text) <= limit.NameBytes {
		return string(text)
	}
	return ""
}

// byte returns a boolean, or the low byte of an integer.
func (t flatTable) byte(field int) byte {
	if offset := t.offset(field); offset != 0 {
		return t.Bytes[t.Pos+offset]
	}
	return 0
}
