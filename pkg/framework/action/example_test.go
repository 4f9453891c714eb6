package action_test

import (
	"context"
	"fmt"
	"os"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/framework/action"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// picky is a framework that refuses every profile.
type picky struct{}

func (picky) Detect(_ context.Context, request framework.Request) (*aotv1.FrameworkRun, error) {
	return nil, &diag.Error{ID: "picky-profile", Message: fmt.Sprint("no such profile: ", request.Profiles), BazelFix: "remove it from profiles"}
}

func (picky) Generate(context.Context, *framework.Workspace) error { return nil }

// A program passes os.Args[1:] and os.Stderr, and exits with the result.
func ExampleRun() {
	args := []string{"process", "--bazel", "--classpath=.", "--profile=blue", "--out=picky-aot.jar"}
	fmt.Println(action.Run(context.Background(), picky{}, args, os.Stdout))
	// Output:
	// error: no such profile: [blue] [picky-profile]
	//   fix: remove it from profiles
	// 1
}
