package oci

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

// recorder opens no connection.
type recorder struct{ reached bool }

func (r *recorder) RoundTrip(*http.Request) (*http.Response, error) {
	r.reached = true
	return &http.Response{}, nil
}

func TestPlainHTTPStaysOnThisMachine(t *testing.T) {
	for _, c := range []struct {
		url               string
		insecure, allowed bool
	}{
		{"https://registry.invalid/v2/", false, true},
		{"http://localhost:5000/v2/", false, true},
		{"http://127.0.0.1:5000/v2/", false, true},
		{"http://[::1]:5000/v2/", false, true},
		{"http://registry.invalid/v2/", false, false},
		{"http://registry.invalid/v2/", true, true},
	} {
		var next recorder
		_, err := Destination{Insecure: c.insecure}.transport(&next).RoundTrip(httptest.NewRequest(http.MethodGet, c.url, nil))
		if next.reached != c.allowed || (err == nil) != c.allowed {
			t.Errorf("%+v: reached %v, error %v", c, next.reached, err)
		}
	}
}
