//go:build cgo && linux

package gl

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

// The values are those of the Khronos headers, which a build then does not need.
enum {
	EGL_SURFACE_TYPE = 0x3033,
	EGL_NONE = 0x3038,
	EGL_RENDERABLE_TYPE = 0x3040,
	EGL_OPENGL_BIT = 0x0008,
	EGL_OPENGL_API = 0x30A2,
	EGL_CONTEXT_MAJOR_VERSION = 0x3098,
	EGL_CONTEXT_MINOR_VERSION = 0x30FB,
	EGL_CONTEXT_OPENGL_PROFILE_MASK = 0x30FD,
	EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT = 0x0001,
	EGL_PLATFORM_SURFACELESS_MESA = 0x31DD,
};

typedef struct {
	void *(*GetProcAddress)(const char *);
	void *(*GetPlatformDisplay)(unsigned, void *, const intptr_t *);
	void *(*GetDisplay)(void *);
	unsigned (*Initialize)(void *, int32_t *, int32_t *);
	unsigned (*BindAPI)(unsigned);
	unsigned (*ChooseConfig)(void *, const int32_t *, void **, int32_t, int32_t *);
	void *(*CreateContext)(void *, void *, void *, const int32_t *);
	unsigned (*MakeCurrent)(void *, void *, void *, void *);
	unsigned (*DestroyContext)(void *, void *);
	void *display, *context;
} egl;

#define LOAD(name) (e->name = dlsym(library, "egl" #name))

// create returns why it failed, or NULL. The library and the display are shared
// by all contexts of the process, so neither is ever closed.
static const char *create(egl *e) {
	void *library = dlopen("libEGL.so.1", RTLD_NOW);
	if (!library)
		return "libEGL.so.1 is not installed (Debian: libegl1)";
	if (!(LOAD(GetProcAddress) && LOAD(GetPlatformDisplay) && LOAD(GetDisplay) && LOAD(Initialize) &&
	      LOAD(BindAPI) && LOAD(ChooseConfig) && LOAD(CreateContext) && LOAD(MakeCurrent) && LOAD(DestroyContext)))
		return "libEGL.so.1 is older than EGL 1.5";

	e->display = e->GetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
	if (!e->display || !e->Initialize(e->display, NULL, NULL)) {
		e->display = e->GetDisplay(NULL); // for drivers other than Mesa
		if (!e->display || !e->Initialize(e->display, NULL, NULL))
			return "EGL found no driver (Debian: libegl-mesa0 and libgl1-mesa-dri)";
	}

	const int32_t wanted[] = {EGL_SURFACE_TYPE, 0, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_NONE};
	const int32_t version[] = {
		EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
		EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE,
	};
	void *config;
	int32_t configs;
	if (!e->BindAPI(EGL_OPENGL_API) || !e->ChooseConfig(e->display, wanted, &config, 1, &configs) || configs == 0)
		return "the EGL driver has no desktop OpenGL";
	e->context = e->CreateContext(e->display, config, NULL, version);
	return e->context ? NULL : "the EGL driver's OpenGL is older";
}

static int makeCurrent(egl *e, void *context) {
	return e->BindAPI(EGL_OPENGL_API) && e->MakeCurrent(e->display, NULL, NULL, context);
}

static void destroy(egl *e) { e->DestroyContext(e->display, e->context); }

static void *procAddress(egl *e, const char *name) { return e->GetProcAddress(name); }
*/
import "C"

import (
	"errors"
	"unsafe"
)

// context is an EGL context with no surface, which needs no display server.
type context struct{ egl *C.egl }

func newContext() (*context, error) {
	// EGL's handles need not be addresses, so they are kept where Go's collector does not look.
	c := &context{egl: (*C.egl)(C.calloc(1, C.sizeof_egl))}
	if failure := C.create(c.egl); failure != nil {
		C.free(unsafe.Pointer(c.egl))
		return nil, errors.New(C.GoString(failure))
	}
	return c, nil
}

func (c *context) makeCurrent() error {
	if C.makeCurrent(c.egl, c.egl.context) == 0 {
		return errors.New("the EGL driver cannot draw without a surface")
	}
	return nil
}

func (c *context) procAddress(name string) unsafe.Pointer {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	return C.procAddress(c.egl, text)
}

func (c *context) release() { C.makeCurrent(c.egl, nil) }

func (c *context) destroy() {
	C.destroy(c.egl)
	C.free(unsafe.Pointer(c.egl))
}
