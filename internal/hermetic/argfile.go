package hermetic

import (
	"fmt"
	"os"
	"strings"
)

var argEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`, "\t", `\t`, "\f", `\f`)

// ArgFile returns args as the content of an @file for java, javac or native-image.
// Each argument arrives unchanged, whatever it holds. Only NUL, which no argument can hold, is refused.
//
// A JVM decodes the file in its locale's encoding, so give it [UTF8Locale].
func ArgFile(args []string) ([]byte, error) {
	var file []byte
	for _, arg := range args {
		if strings.ContainsRune(arg, 0) {
			return nil, fmt.Errorf("argument %q holds a NUL character", arg)
		}
		file = fmt.Appendf(file, "\"%s\"\n", argEscapes.Replace(arg))
	}
	return file, nil
}

// WriteArgFile writes [ArgFile] of args to path, which should be in a scratch directory.
func WriteArgFile(path string, args []string) error {
	content, err := ArgFile(args)
	if err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}

// UTF8Locale is the environment entry that makes a JVM read arguments and file names as UTF-8.
const UTF8Locale = "LC_ALL=C.UTF-8"
