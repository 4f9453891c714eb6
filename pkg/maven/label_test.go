package maven

import "testing"

func TestLabel(t *testing.T) {
	for c, want := range map[Coordinates]string{
		{Group: "a.b", Artifact: "c-d", Version: "1"}:                      "@maven//:a_b_c_d",
		{Group: "io.netty", Artifact: "epoll", Classifier: "linux-x86_64"}: "@maven//:io_netty_epoll_linux_x86_64",
		{Group: "a", Artifact: "b", Classifier: "natives"}:                 "@maven//:a_b",
	} {
		if got := c.Label("maven"); got != want {
			t.Errorf("%v: got %s, want %s", c, got, want)
		}
	}
}
