package oci_test

import (
	"crypto/x509"
	"os"
	"strings"
	"testing"

	"github.com/rules-aot/rules_aot/pkg/oci"
)

func TestExportCertificates(t *testing.T) {
	_, err := oci.ExportCertificates(t.Context(), t.TempDir())
	wantFault(t, err, "bad-cacerts", "lib/security/cacerts")

	home := os.Getenv("GRAALVM_HOME")
	if home == "" {
		t.Skip("GRAALVM_HOME is not set")
	}
	content, err := oci.ExportCertificates(t.Context(), home)
	check(t, err)
	// The listing's other lines have dates.
	if !x509.NewCertPool().AppendCertsFromPEM(content) || strings.Contains(string(content), ":") {
		t.Errorf("want nothing but certificates, got:\n%s", content)
	}
}
