package blur

// ExampleGLSL defines, for GLSL 3.30, the blur of cocos2d-x's example_Blur.fsh:
//
//	vec4 exampleBlur(sampler2D image, vec2 uv, float radius, int samples)
//
// It makes (2*samples)² taps, which are confined neither to a frame nor to
// visible texels. The radius must be positive and samples at least 2.
const ExampleGLSL = `
vec4 exampleBlur(sampler2D image, vec2 uv, float radius, int samples) {
	vec2 spacing = radius / float(samples) / vec2(textureSize(image, 0));
	vec4 sum = vec4(0.0);
	for (int i = -samples; i < samples; i++) {
		for (int j = -samples; j < samples; j++) {
			float weight = float((samples - abs(i)) * (samples - abs(j)));
			sum += weight * texture(image, uv + spacing * vec2(i, j));
		}
	}
	float perAxis = float(samples * samples);
	return sum / (perAxis * perAxis);
}
`

// CleanGLSL defines, for GLSL 3.30, one pass of the clean blur:
//
//	vec4 cleanBlur(sampler2D image, vec2 uv, vec2 texel, float radius)
//
// Run it once with texel set to one texel's width and once to its height, with
// uv at texel centres, out to [Reach] texels around the sprite. The image holds
// the sprite alone, premultiplied, inside a transparent border, and is filtered
// linearly and clamped. The radius must be positive. See also [Stride].
const CleanGLSL = `
vec4 cleanBlur(sampler2D image, vec2 uv, vec2 texel, float radius) {
	vec4 sum = vec4(0.0);
	float total = 0.0, near = 0.0;
	// A linear tap between two texels reads both, each by its own weight. The
	// first tap on each side takes half of the centre.
	do {
		float farWeight = max(radius - near - 1.0, 0.0);
		float weight = (near == 0.0 ? radius / 2.0 : radius - near) + farWeight;
		vec2 offset = texel * (near + farWeight / weight);
		sum += weight * (texture(image, uv - offset) + texture(image, uv + offset));
		total += 2.0 * weight;
		near += 2.0;
	} while (near < radius); // tested at the top, it costs llvmpipe one more round of taps
	return sum / total;
}
`

// Stride returns how many texels apart a pass of [CleanGLSL] may be run. A wide
// blur is so smooth that a linear filter fills the gaps to within a quarter level,
// and then the taps for each texel no longer grow with the radius. The stride is
// odd, so that the centre of a fragment is that of a texel.
func Stride(radius float32) int {
	// A tent bends by at most 2*255/radius², and a chord misses by stride²/8 of that.
	return max((Reach(radius)/16-1)|1, 1)
}
