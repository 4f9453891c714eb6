package report

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"io"
	"strings"
)

var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/layout.js
	layoutScript string
	//go:embed page/items.js
	itemsScript string
	//go:embed page/page.js
	pageScript string
)

// WriteHTML writes the report as one page with a treemap and a search. The page loads nothing.
func (r *Report) WriteHTML(w io.Writer) error {
	data, err := json.Marshal(r) // This escapes "<", so no name can end the element that holds it.
	if err != nil {
		return err
	}
	// A browser hashes a script after it has dropped the carriage returns of a Windows checkout.
	script := strings.ReplaceAll("'use strict';\n"+layoutScript+itemsScript+pageScript, "\r", "")
	style := strings.ReplaceAll(pageStyle, "\r", "")
	_, err = strings.NewReplacer(
		"{{policy}}", "default-src 'none'; script-src "+hashSource(script)+"; style-src "+hashSource(style),
		"{{style}}", style,
		"{{script}}", script,
		"{{report}}", string(data),
	).WriteString(w, pageHTML)
	return err
}

// hashSource lets a content security policy admit exactly this text.
func hashSource(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
