package dubbo

import (
	"path"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/hints"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// companions are the packages of Sentinel and Seata, which read lists of extensions with loaders of their own.
var companions = []string{"com.alibaba.csp.sentinel.", "org.apache.seata.", "io.seata."}

// seataSettings holds the classes from whose fields Seata takes its defaults.
const seataSettings = "org.apache.seata.spring.boot.autoconfigure.properties."

// nacosMessages lists what Nacos's client and server send each other, as JSON.
const nacosMessages = "META-INF/services/com.alibaba.nacos.api.remote.Payload"

// companionHints registers those lists and their classes, each only if its interface is in the image, and
// all of Nacos's messages, of which its own metadata has only the members that one run has used.
func (s *scanner) companionHints() []*aotv1.Hint {
	var all []*aotv1.Hint
	messages := hints.NewWalker(s.path, hints.DataBinding)
	for _, entry := range s.path.Entries() {
		if entry.Has(nacosMessages) {
			for _, class := range s.lines(entry, nacosMessages) {
				messages.AddClass(class)
			}
		}
		for _, file := range slices.Concat(slices.Collect(entry.Files("META-INF/services/")), slices.Collect(entry.Files("META-INF/seata/"))) {
			point := path.Base(file)
			if !slices.ContainsFunc(companions, func(prefix string) bool { return strings.HasPrefix(point, prefix) }) || !s.path.HasClass(point) {
				continue
			}
			// Seata reads a list under its former package only if it finds that interface.
			listed := []*aotv1.Hint{resource(file), reflection(point, &aotv1.TypeAccess{})}
			for _, class := range s.lines(entry, file) {
				if s.path.HasClass(class) {
					listed = append(listed, reflection(class, &aotv1.TypeAccess{AllDeclaredConstructors: new(true)}))
				}
			}
			if current := strings.Replace(point, "io.seata.", "org.apache.seata.", 1); s.path.HasClass(current) {
				point = current
			}
			all = append(all, onlyWith(point, listed)...)
		}
		for _, class := range entry.Classes(seataSettings) {
			all = append(all, reflection(class, &aotv1.TypeAccess{AllDeclaredConstructors: new(true), AllDeclaredFields: new(true)}))
		}
	}
	return append(all, s.walk(messages)...)
}
