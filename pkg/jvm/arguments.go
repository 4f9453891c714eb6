package jvm

import (
	"regexp"
	"strings"
)

var runtimeOption = regexp.MustCompile(`^-(D|Xm[nsx]|Xss).`)

// SplitArguments separates the arguments that an executable takes for its run time, wherever they
// stand, from those that it passes to main.
func SplitArguments(args []string) (options, rest []string) {
	for _, arg := range args {
		switch {
		case strings.HasPrefix(arg, "-XX:"):
			// Many of SubstrateVM's are not HotSpot's.
			options = append(options, "-XX:+IgnoreUnrecognizedVMOptions", arg)
		case runtimeOption.MatchString(arg):
			options = append(options, arg)
		default:
			rest = append(rest, arg)
		}
	}
	return options, rest
}
