package spring

import (
	"context"

	"github.com/rules-aot/rules_aot/pkg/framework"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Rehearsal implements [framework.Rehearser]. The processor runs the application, so only the compile of
// our part in it can be done ahead.
func (Boot) Rehearsal() framework.Framework { return helpers{} }

type helpers struct{}

func (helpers) Detect(_ context.Context, request framework.Request) (*aotv1.FrameworkRun, error) {
	if !request.ClassPath.HasClass(processorClass) {
		return nil, nil
	}
	return newRun(request), nil
}

func (helpers) Generate(ctx context.Context, w *framework.Workspace) error {
	return w.Compile(ctx, applicationProgram(w))
}
