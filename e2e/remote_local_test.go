//go:build e2e && linux

package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"syscall"
	"testing"
)

// TestRemoteExecProperties needs no server: the properties are part of each action.
func TestRemoteExecProperties(t *testing.T) {
	c := newLocalClient(t, "hello")
	type property struct{ Key, Value string }
	for _, target := range []string{"//:large", "//:large_set"} {
		var graph struct {
			Actions []struct {
				Mnemonic      string
				ExecutionInfo []property
			}
		}
		query := c.succeed("aquery", "--output=jsonproto", "--noinclude_artifacts", "--noinclude_commandline", "deps("+target+")")
		if err := json.Unmarshal([]byte(query.output.String()), &graph); err != nil {
			t.Fatal(err)
		}
		var large, others []string
		for _, action := range graph.Actions {
			if slices.Contains(action.ExecutionInfo, property{"Pool", "large"}) {
				large = append(large, action.Mnemonic)
			} else {
				others = append(others, action.Mnemonic)
			}
		}
		if !slices.Equal(large, []string{"NativeImageCompile"}) {
			t.Errorf("%s: the property reaches %v", target, large)
		}
		for _, mnemonic := range []string{"NativeImageSpring", "NativeImageMerge", "Javac"} {
			if !slices.Contains(others, mnemonic) {
				t.Errorf("%s: no %s is without the property", target, mnemonic)
			}
		}
	}
}

// TestRemoteKilledLocalBuild has the disk cache of devenv, which would keep a bad result.
func TestRemoteKilledLocalBuild(t *testing.T) {
	hello := newLocalClient(t, "hello")
	for _, test := range []struct {
		name, strategy, victim string
		signal                 syscall.Signal
	}{
		{"interrupted_client", "sandboxed", "client", syscall.SIGINT},
		{"killed_server", "sandboxed", "server", syscall.SIGKILL},
		{"killed_server_without_sandbox", "local", "server", syscall.SIGKILL},
		{"killed_action_without_sandbox", "local", "action", syscall.SIGKILL},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := hello.in(t)
			args := []string{"--strategy=NativeImageCompile=" + test.strategy, "//:victim"}
			server := c.executor()
			run, b := c.untilBuilder(args...)
			if b == nil {
				t.Fatal("no builder ran")
			}
			victim := map[string]int{"client": run.Process.Pid, "server": server, "action": b.tool.pid}[test.victim]
			if err := syscall.Kill(victim, test.signal); err != nil {
				t.Fatal(err)
			}
			b.wantGone(t)
			<-run.done
			c.wantNoOutput("victim")

			if !c.compiles(args...) {
				t.Error("a cache has a result for the killed compile")
			}
			// Nothing runs to tidy up after SIGKILL, so the next compile must.
			if scratch := execute(t, c.dir, nil, "/usr/bin/find", "bazel-bin/", "-name", ".aot*", "-prune"); scratch != "" {
				t.Errorf("after the next compile there is still %s", scratch)
				c.succeed("clean")
			}
		})
	}
}

// TestRemoteFourLocalImages lifts the limit on cores, so that memory alone holds builders back.
func TestRemoteFourLocalImages(t *testing.T) {
	const budgetMB, builderMB = 9 << 10, 4 << 10
	c := newLocalClient(t, "hello")
	images := []string{"crowd0", "crowd1", "crowd2", "crowd3"}
	args := append([]string{"--modify_execution_info=NativeImageCompile=+no-cache"}, images...)
	c.succeed("build", append(args, "--output_groups=manifest")...)

	server := c.executor()
	run := c.start("build", append(args, "--jobs=16", "--local_resources=cpu=64", fmt.Sprintf("--local_resources=memory=%d", budgetMB))...)
	seen := map[int]bool{}
	var mostBuilders, mostMB int
	for run.isRunning() {
		builders := buildersUnder(server)
		mostBuilders = max(mostBuilders, len(builders))
		for _, b := range builders {
			seen[b.jvm.pid] = true
			mostMB = max(mostMB, b.jvm.residentMB+b.driver.residentMB+b.tool.residentMB)
		}
	}
	run.wantSuccess(t)
	t.Logf("at most %d builders, of at most %d MB each", mostBuilders, mostMB)
	if len(seen) < len(images) || mostBuilders != budgetMB/builderMB {
		t.Errorf("%d builders ran, at most %d together; want %d and %d", len(seen), mostBuilders, len(images), budgetMB/builderMB)
	}
	if mostMB > builderMB {
		t.Errorf("a compile took %d MB, and told Bazel of %d MB", mostMB, builderMB)
	}
	for _, image := range images {
		wantContains(t, execute(t, c.dir, []string{"GREETER=English"}, "bazel-bin/"+image, "world"), "reflection: Hello, world!")
	}
}
