//go:build cgo && (darwin || windows || (linux && window))

package window

import (
	"context"
	"fmt"
	"image"
	"time"

	"github.com/go-gl/gl/v3.3-core/gl"
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/atlas/atlas/internal/display"
)

func checkScreen() error {
	if err := display.Connect(); err != nil {
		return fmt.Errorf("%w; run on a desktop (on Linux, with DISPLAY set), or write a picture with -o", err)
	}
	return nil
}

// show feeds a window's events to v, and v's pictures to the window.
func show(ctx context.Context, v *viewer) error {
	window, err := display.NewWindow(v.title(), v.camera.window)
	if err != nil {
		return fmt.Errorf("cannot open a window with OpenGL 3.3: %w; write a picture with -o", err)
	}
	defer window.Destroy()
	window.MakeContextCurrent()
	if err := gl.InitWithProcAddrFunc(glfw.GetProcAddress); err != nil {
		return fmt.Errorf("the GL driver lacks %w; write a picture with -o", err)
	}
	bindScreenTexture()
	listen(window, v)
	window.Show()
	v.resize(image.Pt(window.GetSize()))

	for ctx.Err() == nil && !window.ShouldClose() && !v.quit {
		wake := v.update(time.Now())
		if screen := v.repaint(); screen != nil {
			present(window, screen)
			window.SetTitle(v.title())
		}
		glfw.WaitEventsTimeout(max(time.Until(wake), time.Millisecond).Seconds())
	}
	return nil
}

func listen(window *glfw.Window, v *viewer) {
	// Characters follow the keyboard's layout; key codes would assume an American one.
	window.SetCharCallback(func(_ *glfw.Window, char rune) { v.press(key(char)) })
	named := map[glfw.Key]key{
		glfw.KeyLeft: keyLeft, glfw.KeyRight: keyRight, glfw.KeyUp: keyUp, glfw.KeyDown: keyDown, glfw.KeyEscape: keyEscape,
	}
	window.SetKeyCallback(func(_ *glfw.Window, code glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		if k, ok := named[code]; ok && action != glfw.Release {
			v.press(k)
		}
	})
	window.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) { v.point(Point{x, y}) })
	window.SetCursorEnterCallback(func(_ *glfw.Window, entered bool) {
		if !entered {
			v.leave()
		}
	})
	window.SetMouseButtonCallback(func(_ *glfw.Window, _ glfw.MouseButton, action glfw.Action, _ glfw.ModifierKey) {
		v.dragging = action == glfw.Press
	})
	window.SetScrollCallback(func(_ *glfw.Window, _, notches float64) { v.scroll(notches) })
	window.SetSizeCallback(func(_ *glfw.Window, width, height int) { v.resize(image.Pt(width, height)) })
	window.SetRefreshCallback(func(*glfw.Window) { v.dirty = true })
}

// bindScreenTexture binds a texture that present fills and copies from.
func bindScreenTexture() {
	var texture, framebuffer uint32
	gl.GenTextures(1, &texture)
	gl.BindTexture(gl.TEXTURE_2D, texture)
	gl.GenFramebuffers(1, &framebuffer)
	gl.BindFramebuffer(gl.READ_FRAMEBUFFER, framebuffer)
	gl.FramebufferTexture2D(gl.READ_FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0)
}

func present(window *glfw.Window, screen *image.NRGBA) {
	width, height := int32(screen.Rect.Dx()), int32(screen.Rect.Dy())
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(screen.Pix))
	// The framebuffer is larger than the window on a dense display, and its y runs up.
	right, top := window.GetFramebufferSize()
	gl.BlitFramebuffer(0, 0, width, height, 0, int32(top), int32(right), 0, gl.COLOR_BUFFER_BIT, gl.NEAREST)
	window.SwapBuffers()
}
