//go:build linux

package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"
)

// results are the figures of one run.
type results struct {
	builds []*build
	// beforeBuilder has the times of several edits for each service.
	beforeBuilder [][]time.Duration
	// These are for the first service.
	unchanged, testEdit, cloneOfRelease, cloneOfSource time.Duration
}

// whole is the time of all services, built in one way.
func (r *results) whole(way string) (sum time.Duration) {
	for _, s := range services {
		sum += r.find(s, way).took
	}
	return sum
}

func (r *results) find(s service, way string) *build {
	return r.builds[slices.IndexFunc(r.builds, func(b *build) bool { return b.service == s && b.way == way })]
}

// print writes Markdown tables, and fails if an executable did not answer.
func (r *results) print(w io.Writer) error {
	r.printRatios(w)
	fmt.Fprint(w, "\n| Service | Build | Time | Builder's peak | Size | Start-up | Resident | Requests a second |\n|---|---|---|---|---|---|---|---|\n")
	var faults []error
	for _, s := range services {
		for _, way := range []string{mavenDefault, ourRelease, mavenQuick, ourDefault} {
			b := r.find(s, way)
			fmt.Fprintf(w, "| %s | %s | %.0f s | %s | %.1f MB | ", s.name, way, b.took.Seconds(), b.peak, float64(b.size)/1e6)
			if faults = append(faults, b.err); b.err != nil {
				fmt.Fprintln(w, "failed | | |")
				continue
			}
			fmt.Fprintf(w, "%d ms | %d MiB | %.0f |\n",
				median(b.runs, func(r serverRun) int64 { return r.StartUp.Milliseconds() }),
				median(b.runs, func(r serverRun) int { return r.ResidentMiB }),
				median(b.runs, func(r serverRun) float64 { return r.PerSecond }))
		}
	}
	return errors.Join(faults...)
}

func (r *results) printRatios(w io.Writer) {
	fmt.Fprint(w, "| Work | Ours | Maven's time over ours | `quickBuild`'s over ours |\n|---|---|---|---|\n")
	row := func(work string, ours, maven, quick time.Duration) {
		fmt.Fprintf(w, "| %s | %.1f s | %.2f | %.2f |\n", work, ours.Seconds(), maven.Seconds()/ours.Seconds(), quick.Seconds()/ours.Seconds())
	}
	against := func(s service, work string, ours time.Duration) {
		row(work+": "+s.name, ours, r.find(s, mavenDefault).untilRunning(), r.find(s, mavenQuick).untilRunning())
	}
	for _, s := range services {
		against(s, "One-line edit", r.find(s, ourDefault).untilRunning())
	}
	for _, s := range services {
		against(s, "Clean `-c opt` build", r.find(s, ourRelease).untilRunning())
	}
	first := services[0]
	against(first, "Nothing changed", r.unchanged)
	against(first, "Only a test changed", r.testEdit)
	against(first, "Fresh clone, warm cache, our release", r.cloneOfRelease)
	against(first, "Fresh clone, warm cache, our source", r.cloneOfSource)
	row("All three, after an edit of "+first.name, r.find(first, ourDefault).took, r.whole(mavenDefault), r.whole(mavenQuick))
	for i, s := range services {
		edits := r.beforeBuilder[i]
		fmt.Fprintf(w, "| Before the builder starts: %s | %.1f s, first edit %.1f s | | |\n", s.name, median(edits[1:], time.Duration.Seconds), edits[0].Seconds())
	}
}
