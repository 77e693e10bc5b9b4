//go:build cgo && (linux || darwin || windows)

package gl

import (
	"strings"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/atlas/atlas/blur"
	"github.com/atlas/atlas/diag"
)

// shader says how a fragment gets its colour.
type shader struct {
	texel texel
	alpha alphaStep
}

// alphaStep is GLSL that changes a texel's alpha, or applies it. It may be empty.
type alphaStep string

const (
	multiplied alphaStep = "colour.rgb *= colour.a;"
	twinAlpha  alphaStep = "colour.a = texture(twin, uv).a;" + multiplied
	opaque     alphaStep = "colour.a = 1.0;"
)

// texel is a GLSL expression.
type texel string

const (
	plainTexel   texel = "texture(image, uv)"
	exampleTexel texel = "exampleBlur(image, uv, radius, samples)"
	countTexel   texel = "vec4(1.0 / 255.0, 0.0, 0.0, 0.0)"

	// The clean blur cuts a sprite out, and then makes two passes.
	cutTexel    texel = "ownTexel()"
	acrossTexel texel = "cleanBlur(image, uv, vec2(1.0 / textureSize(image, 0).x, 0.0), radius)"
	downTexel   texel = "cleanBlur(image, uv, vec2(0.0, 1.0 / textureSize(image, 0).y), radius)"
)

func (s shader) main() string {
	body := "colour = " + string(s.texel) + ";" + string(s.alpha)
	if s.texel == plainTexel || s.texel == exampleTexel {
		body += " colour *= tint;"
	}
	return "void main() { " + body + " }\n"
}

const commonSource = `#version 330 core
uniform vec4 view; // the surface's corner and size, in vertex coordinates
`

const vertexSource = commonSource + `
layout(location = 0) in vec2 position;
layout(location = 1) in vec2 vertexUV;
layout(location = 2) in vec4 vertexTint;
out vec2 uv;
flat out vec4 tint;

void main() {
	gl_Position = vec4((position - view.xy) * (2.0 / view.zw) - 1.0, 0.0, 1.0);
	uv = vertexUV;
	tint = vertexTint;
}
`

const fragmentSource = commonSource + blur.ExampleGLSL + blur.CleanGLSL + `
uniform sampler2D image, twin;
uniform float radius;
uniform int samples;
in vec2 uv;
flat in vec4 tint;
out vec4 colour;

// ownTexel reads the texel under the fragment, when vertices are in texels.
vec4 ownTexel() {
	ivec2 at = ivec2(gl_FragCoord.xy) + ivec2(view.xy);
	bool inside = all(greaterThanEqual(at, ivec2(0))) && all(lessThan(at, textureSize(image, 0)));
	return inside ? texelFetch(image, at, 0) : vec4(0.0);
}
`

// program is a linked shader with the places of its uniforms.
type program struct {
	name                  uint32
	view, radius, samples int32
}

func link(s shader) (program, error) {
	name := gl.CreateProgram()
	attach(name, gl.VERTEX_SHADER, vertexSource)
	attach(name, gl.FRAGMENT_SHADER, fragmentSource+s.main())
	gl.LinkProgram(name)
	var linked int32
	if gl.GetProgramiv(name, gl.LINK_STATUS, &linked); linked == gl.FALSE {
		var log [1024]uint8
		gl.GetProgramInfoLog(name, int32(len(log)), nil, &log[0])
		gl.DeleteProgram(name)
		return program{}, diag.Errorf("", 0, "the GL driver refused a shader (%s)", strings.TrimSpace(gl.GoStr(&log[0]))).
			WithFix("use the software backend")
	}
	uniform := func(id string) int32 { return gl.GetUniformLocation(name, gl.Str(id+"\x00")) }
	gl.UseProgram(name)
	gl.Uniform1i(uniform("twin"), 1)
	return program{name, uniform("view"), uniform("radius"), uniform("samples")}, nil
}

func attach(program, stage uint32, source string) {
	name := gl.CreateShader(stage)
	text, free := gl.Strs(source + "\x00")
	defer free()
	gl.ShaderSource(name, 1, text, nil)
	gl.CompileShader(name)
	gl.AttachShader(program, name)
	gl.DeleteShader(name) // the program keeps it
}
