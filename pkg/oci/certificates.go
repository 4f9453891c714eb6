package oci

import (
	"bytes"
	"context"
	"encoding/pem"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/hermetic"
	"github.com/rules-aot/rules_aot/pkg/diag"
)

// ExportCertificates returns the authorities that a JDK trusts, as sorted PEM. They are those that
// a GraalVM builds into its executables.
func ExportCertificates(ctx context.Context, javaHome string) ([]byte, error) {
	home, err := filepath.Abs(javaHome)
	if err != nil {
		return nil, err
	}
	var listing bytes.Buffer
	// A JDK's declared files need not include bin/keytool.
	err = hermetic.Command{
		Path: filepath.Join(home, "bin", "java"),
		Args: []string{
			"-XX:-UsePerfData", "-XX:TieredStopAtLevel=1", "-m", "java.base/sun.security.tools.keytool.Main",
			"-list", "-rfc", "-keystore", filepath.Join(home, "lib", "security", "cacerts"), "-storepass", "changeit",
		},
		Env:    []string{hermetic.UTF8Locale, "SYSTEMROOT=" + os.Getenv("SYSTEMROOT")},
		Output: &listing,
	}.Run(ctx)
	var certificates []string
	for block, rest := pem.Decode(listing.Bytes()); block != nil; block, rest = pem.Decode(rest) {
		certificates = append(certificates, string(pem.EncodeToMemory(block)))
	}
	if err != nil {
		return nil, &diag.Error{ID: "bad-cacerts", Position: diag.Position{Source: javaHome}, Message: fmt.Sprintf("cannot list lib/security/cacerts: %v\n%s", err, listing.Bytes()), Cause: err}
	}
	slices.Sort(certificates)
	return []byte(strings.Join(slices.Compact(certificates), "")), nil
}
