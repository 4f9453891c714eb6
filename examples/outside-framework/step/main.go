// Step is the AOT step of a small framework that finds subcommands at build time.
package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework"
	"github.com/rules-aot/rules_aot/pkg/framework/action"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const (
	commandInterface = "commands.Command"
	mainSource       = `package commands;
public class Main {
  public static void main(String[] args) {
    switch (String.join(" ", args)) {
%s      default -> throw new IllegalArgumentException("no such command");
    }
  }
}
`
)

type commands struct{}

func (commands) Detect(_ context.Context, request framework.Request) (*aotv1.FrameworkRun, error) {
	if _, present := request.ClassPath.FindClass(commandInterface); !present {
		return nil, nil
	}
	return &aotv1.FrameworkRun{Framework: "commands", MainClass: "commands.Main"}, nil
}

func (commands) Generate(_ context.Context, w *framework.Workspace) error {
	var cases strings.Builder
	for _, entry := range w.Request.ClassPath.Entries() {
		if !entry.Own {
			continue
		}
		for _, name := range entry.Classes("") {
			file, _ := w.Request.ClassPath.FindClass(name)
			class, err := file.Parse()
			if err != nil {
				return err
			}
			if slices.Contains(class.Interfaces, commandInterface) {
				fmt.Fprintf(&cases, "      case %q -> new %s().run();\n", strings.ToLower(name[strings.LastIndex(name, ".")+1:]), name)
			}
		}
	}
	if cases.Len() == 0 {
		return &diag.Error{ID: "no-commands", Message: "no class implements " + commandInterface, Fix: "add one to the class path", BazelFix: "add one to deps"}
	}
	return w.AddFiles(map[string]string{"commands/Main.java": fmt.Sprintf(mainSource, cases.String())})
}

func main() {
	os.Exit(action.Run(context.Background(), commands{}, os.Args[1:], os.Stderr))
}
