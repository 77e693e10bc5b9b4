package texture

// ProbeBytes spares the fuzz targets a file for each input.
func ProbeBytes(data []byte, key Key) (Info, error) {
	h, _, err := probe(section(data), key)
	return h.Info, err
}
