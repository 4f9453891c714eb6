package migrate

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/mvn"
)

// Some hosts take the token as a part of the path.
var tokenLike = regexp.MustCompile(`[A-Za-z0-9]{16,}`)

func holdsToken(path string) bool {
	return slices.ContainsFunc(tokenLike.FindAllString(path, -1), func(text string) bool {
		return strings.ContainsAny(text, "0123456789") || text != strings.ToLower(text)
	})
}

// repositories returns the URLs that the modules resolve from, without credentials. It returns none
// if Maven's default is the only one, since that is the default of rules_jvm_external too.
func (p *project) repositories() (urls []string) {
	const netrc = "put them into ~/.netrc, as: machine HOST login USER password PASSWORD"
	isDefault := true
	for _, m := range p.modules {
		for _, repository := range m.Model.All("repositories/*") {
			id, written := repository.Value("id"), repository.Value("url")
			address := mvn.WithoutCredentials(written)
			parsed, err := url.Parse(address)
			switch {
			case mvn.Expression.MatchString(address):
				m.omit(omittedRepository, fmt.Sprintf("the URL of the repository %q comes from outside the POMs", id), "add it to repositories in MODULE.bazel, without credentials")
				continue
			case err != nil || parsed.Scheme != "file" && (!strings.HasPrefix(parsed.Scheme, "http") || holdsToken(parsed.Path)):
				m.omit(omittedRepository, fmt.Sprintf("the URL of the repository %q may hold a token, or is none that Bazel can fetch from", id), "add it to repositories in MODULE.bazel, without credentials")
				continue
			case parsed.Scheme == "file":
				m.omit(localPath, fmt.Sprintf("the repository %q is a directory of this machine", id), "serve it over HTTP, or import its jars with java_import")
			case address != written || slices.Contains(p.Servers, id):
				m.omit(needsCredentials, fmt.Sprintf("the repository %q takes credentials, which stay out of the files", id), netrc)
			}
			if !slices.Contains(urls, address) {
				urls = append(urls, address)
			}
			isDefault = isDefault && id == "central" && repository.Value("name") == "Central Repository"
		}
	}
	for _, mirror := range p.Mirrors {
		p.omissions.add("settings.xml", omittedRepository, fmt.Sprintf("Bazel does not use the mirror %q", mirror), "if it must, make its URL the repositories of each maven.install in MODULE.bazel")
	}
	if isDefault {
		return nil
	}
	return urls
}
