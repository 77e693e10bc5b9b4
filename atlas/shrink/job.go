package shrink

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/atlas/atlas/diag"
	"github.com/atlas/atlas/internal/bytesize"
	"github.com/atlas/atlas/texture"
)

// A job makes one texture, with its twin and its own plist.
type job struct {
	*run
	needs
	name   string // in the tree
	inputs string // a key of its files
	goal   goal
	keep   bool

	info   texture.Info
	before texture.Upload

	outcome outcome
	problem error
}

// An outcome is what a job reports for one goal.
type outcome struct {
	Texture
	// Offers are the candidates that take less memory, and fell short only in quality.
	Offers []offer `json:"offers,omitempty"`
}

type offer struct {
	Bytes int64   `json:"bytes"`
	Grade float64 `json:"grade"` // an estimate, for some
}

// do sets the outcome, and returns the files that differ from the input's, by name.
func (j *job) do(ctx context.Context) map[string][]byte {
	j.outcome = outcome{Texture: Texture{Path: j.input(j.name), PSNR: Exact}}
	for _, name := range j.ownFiles() {
		j.outcome.BeforeFileBytes += j.size(name)
	}
	j.outcome.AfterFileBytes = j.outcome.BeforeFileBytes
	made, err := j.shrink(ctx)
	if j.problem = nil; err != nil {
		j.leave(Unreadable, "%s", diag.From(err).Message)
		if !errors.Is(err, texture.ErrUndecodable) && !j.keep { // the engine may well load it
			j.problem = diag.At(j.outcome.Path, 0, err)
		}
		return nil
	}
	j.outcome.AfterFileBytes += j.growth(made)
	return made
}

func (j *job) ownFiles() []string {
	if j.OwnPlist == "" {
		return []string{j.name}
	}
	return []string{j.name, j.OwnPlist}
}

func (j *job) growth(made map[string][]byte) (bytes int64) {
	for name, data := range made {
		bytes += int64(len(data)) - j.size(name)
	}
	return bytes
}

func (j *job) leave(cause Cause, format string, args ...any) {
	j.outcome.Cause, j.outcome.Kept = cause, fmt.Sprintf(format, args...)
}

func (j *job) probe() (err error) {
	if j.info, err = texture.Probe(j.input(j.name), j.game.Key); err == nil {
		j.before, _ = j.dearest(j.info, j.Requests)
	}
	return err
}

func (j *job) shrink(ctx context.Context) (map[string][]byte, error) {
	if err := j.probe(); err != nil {
		return nil, err
	}
	t := &j.outcome
	t.BeforeFormat, t.Format, t.BeforeBytes, t.AfterBytes = j.before.Format, j.before.Format, j.before.Bytes, j.before.Bytes
	switch fault := cmp.Or(j.before.Refusal, j.before.Misdrawn); {
	case j.keep:
		j.leave(Configured, "the settings leave it alone")
	case j.AsItIs != "":
		j.leave(UsedAsItIs, "%s", j.AsItIs)
	case j.info.Levels > 1:
		j.leave(UsedAsItIs, "it has mip levels")
	case fault != nil && !errors.Is(*fault, texture.ErrNotPackaged):
		j.leave(UsedAsItIs, "%s", fault.Message)
	default:
		p, err := j.readPage(ctx)
		if err != nil {
			return nil, err
		}
		if made, err := j.chooseFormat(ctx, p); made != nil || err != nil {
			return made, err
		}
		return j.keepFormat(ctx, p)
	}
	return nil, nil
}

// chooseFormat takes the first candidate that meets the goal, or says why the last one does not.
func (j *job) chooseFormat(ctx context.Context, p *page) (map[string][]byte, error) {
	j.leave(j.whyNoCandidate())
	judge, t := newJudge(p, j.goal), &j.outcome
	for _, c := range j.candidates(p.Pixels.Rect.Size(), p.content) {
		tried, err := judge.try(ctx, c)
		if err != nil {
			return nil, err
		}
		if tried.cause != "" {
			if j.leave(tried.cause, "%s %s", c, tried.reason); tried.cause == Quality {
				t.Offers = append(t.Offers, offer{c.bytes, tried.grade()})
			}
			continue
		}
		made, err := j.filesOf(p, c, tried.encoded)
		if err != nil {
			return nil, err
		}
		if !j.grows(made, c.String(), c.bytes) {
			t.Format, t.Twin, t.AfterBytes, t.Repacked, t.Dithered = c.PixelFormat, c.twin, c.bytes, p.plan != nil, tried.dithered
			t.PSNR, t.Worst, t.Cause, t.Kept = tried.psnr, tried.worst(), "", ""
			return made, nil
		}
	}
	return nil, nil
}

func (j *job) whyNoCandidate() (cause Cause, format string, subject any) {
	switch {
	case j.Markers != "":
		return UsedAsItIs, "the engine reads the nine-patch markers of %q only from RGBA8888", j.Markers
	case j.goal.format != 0:
		return NoGain, "%s would not be drawn rightly here, or would save nothing", j.goal.format
	case j.engine.Version.GoesByName():
		return NoGain, "%s goes by a file's name, and loads no smaller format under this one", j.engine.Version.Title()
	}
	return NoGain, "%s draws it rightly in no smaller format on this device", j.engine.Version.Title()
}

// grows reports whether new files are too large for the goal, and notes that as the reason.
func (j *job) grows(made map[string][]byte, what string, bytes int64) bool {
	growth := j.growth(made)
	if !j.goal.noGrowth || growth <= 0 {
		return false
	}
	j.leave(LargerDownload, "%s would save %v of memory, but add %v to the download", what, bytesize.Size(j.before.Bytes-bytes), bytesize.Size(growth))
	return true
}

func (j *job) filesOf(p *page, c candidate, encoded texture.Encoded) (made map[string][]byte, err error) {
	made = map[string][]byte{j.name: encoded.File}
	if c.twin {
		made[j.name+texture.TwinSuffix] = encoded.Twin
	}
	if p.sheet == nil && !c.request {
		return made, nil
	}
	if p.sheet == nil {
		a, err := j.game.Open(j.input(j.OwnPlist))
		if err != nil {
			return nil, err
		}
		p.sheet = a.Sheet
		defer func() { p.sheet = nil }()
	}
	sheet := *p.sheet
	if c.request {
		sheet.Metadata.PixelFormat = c.PixelFormat.String()
	}
	made[j.OwnPlist], _, err = sheet.EncodeChecked()
	return made, err
}

// keepFormat writes a new layout in the old kind of file, if there is one and it saves memory.
func (j *job) keepFormat(ctx context.Context, p *page) (map[string][]byte, error) {
	if p.plan == nil || p.plan.Pages[0].Bytes >= j.before.Bytes {
		return nil, nil
	}
	built, err := p.plan.Build(ctx)
	if err != nil {
		return nil, err
	}
	made := map[string][]byte{j.name: built.Files[0].Data, j.OwnPlist: built.Files[len(built.Files)-1].Data}
	decoded, err := texture.DecodeBytes(made[j.name], j.game.Key)
	if err != nil {
		return nil, err
	}
	up, right := j.dearest(decoded.Info, j.Requests)
	if !right || up.Premultiplied != j.before.Premultiplied || up.Format != j.before.Format || j.grows(made, "a new layout", up.Bytes) {
		return nil, nil
	}
	j.outcome.AfterBytes, j.outcome.Repacked, j.outcome.Cause, j.outcome.Kept = up.Bytes, true, "", ""
	return made, nil
}
