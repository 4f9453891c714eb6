package main

import "testing"

// No test may download from the real address. This also holds for the aot of the scripts, which is this program.
func init() { upstream = "" }

func TestWhereDownloadsComeFrom(t *testing.T) {
	upstream = "upstream"
	t.Cleanup(func() { upstream = "" })
	for name, c := range map[string]struct {
		flags                 machineFlags
		mirror, offline, want string
	}{
		"default":   {machineFlags{mayDownload: true}, "", "", "upstream"},
		"mirror":    {machineFlags{mayDownload: true}, "mirror", "", "mirror"},
		"variable":  {machineFlags{mayDownload: true}, "mirror", "1", ""},
		"--offline": {machineFlags{mayDownload: true, offline: true}, "mirror", "", ""},
		"aot check": {machineFlags{}, "mirror", "", ""},
	} {
		t.Setenv("AOT_REPOSITORY_MIRROR", c.mirror)
		t.Setenv("AOT_OFFLINE", c.offline)
		if r, err := c.flags.request(); err != nil || r.Repository.DownloadFrom != c.want {
			t.Errorf("%s: got %q, %v", name, r.Repository.DownloadFrom, err)
		}
	}
}
