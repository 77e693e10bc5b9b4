package plistfmt

// A String is a string value, at any depth of a plist.
type String struct {
	Key   string // empty in an array
	Value string
	Line  int
}

// ParseStrings lists the strings of any kind of plist in file order, using path only in errors.
func ParseStrings(path string, data []byte) (found []String, kind Kind, err error) {
	plist, _, err := parseTree(path, data)
	if err != nil {
		return nil, KindOther, err
	}
	for _, n := range plist.nodes {
		if n.typ == typeString {
			found = append(found, String{Key: n.key, Value: n.text, Line: int(n.line)})
		}
	}
	return found, kindOf(plist.nodes), nil
}
