package shrink

import (
	"context"
	"fmt"

	"github.com/atlas/atlas/texture"
)

// steps names the two things that the state keeps of a job. The outcome of each goal is kept apart from
// the files of the last one, so that a later run makes the same choices for the totals without any encoding.
func (j *job) steps() (outcome, files, key string) {
	goal := fmt.Sprint(j.goal)
	return "try " + j.name + " " + goal, "write " + j.name, j.inputs + goal
}

// settle finds the outcome for the job's goal.
func (j *job) settle(ctx context.Context) error {
	step, _, key := j.steps()
	if stored, current := j.state.Current(step, key); current {
		j.outcome = *stored.Outcome
		return nil
	}
	return j.redo(ctx)
}

// ensure makes the job's files those of its goal.
func (j *job) ensure(ctx context.Context) error {
	_, step, key := j.steps()
	if _, current := j.state.Current(step, key); current {
		return nil
	}
	return j.redo(ctx)
}

func (j *job) redo(ctx context.Context) error {
	made := j.do(ctx)
	if err := ctx.Err(); err != nil {
		return err
	}
	outcomeStep, filesStep, key := j.steps()
	names := j.ownFiles()
	if j.outcome.Twin {
		names = append(names, j.name+texture.TwinSuffix)
	}
	if err := j.commit(filesStep, key, names, made); err != nil || j.problem != nil { // a failure is tried again
		return err
	}
	return j.state.Record(outcomeStep, key, record{Outcome: new(j.outcome)})
}
