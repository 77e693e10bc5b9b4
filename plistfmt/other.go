package plistfmt

import (
	"reflect"
	"slices"
	"strings"
)

// OtherKeys are the keys of a dictionary that the engine ignores. A game's own code
// may read them, so they are kept: copy them into whatever replaces their frame or sheet.
type OtherKeys struct{ dict value }

// Names lists the keys, in file order.
func (o OtherKeys) Names() (names []string) {
	for member := range o.dict.allMembers() {
		names = append(names, member.key())
	}
	return names
}

// Equal reports whether both have the same keys with the same values, in any order.
func (o OtherKeys) Equal(other OtherKeys) bool {
	if len(o.dict) == 0 || len(other.dict) == 0 {
		return len(o.dict) == len(other.dict)
	}
	return reflect.DeepEqual(native(o.dict), native(other.dict))
}

// Merge returns the keys of o, and those of other that o lacks. It also lists
// the keys whose values differ, so that those of other are lost.
func (o OtherKeys) Merge(other OtherKeys) (merged OtherKeys, lost []string) {
	merged.dict = slices.Clone(o.dict)
	own := map[string]value{}
	for member := range o.dict.allMembers() {
		own[member.key()] = member
	}
	for member := range other.dict.allMembers() {
		if mine := own[member.key()]; mine == nil {
			merged.add(member)
		} else if !reflect.DeepEqual(native(mine), native(member)) {
			lost = append(lost, member.key())
		}
	}
	return merged, lost
}

// add copies a member out of its file's text.
func (o *OtherKeys) add(member value) {
	if o.dict == nil {
		o.dict = value{{typ: typeDict}}
	}
	o.dict = o.dict.with(member.key(), member)
	for i := len(o.dict) - len(member); i < len(o.dict); i++ {
		o.dict[i].key, o.dict[i].text = strings.Clone(o.dict[i].key), strings.Clone(o.dict[i].text)
	}
}

// without returns the keys that drop does not name.
func (o OtherKeys) without(drop func(key string) bool) (kept OtherKeys) {
	for member := range o.dict.allMembers() {
		if !drop(member.key()) {
			kept.add(member)
		}
	}
	return kept
}

// appendTo returns dict with these keys after its own.
func (o OtherKeys) appendTo(dict value) value {
	for member := range o.dict.allMembers() {
		dict = dict.with(member.key(), member)
	}
	return dict
}
