package check

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/internal/nearest"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/manifest"
	"github.com/rules-aot/rules_aot/pkg/metadata"
)

var (
	// anyValue matches what the driver passes on unread.
	anyValue = regexp.MustCompile(`^(-[DEOV]|-J.)`)
	macro    = regexp.MustCompile(`^--(language|tool|macro):`)
	// driverOwn matches the options that steer the driver itself, and that no jar may give.
	driverOwn  = regexp.MustCompile(`^--(bundle|debug-attach|server-|(help|help-extra|version|verbose|verbose-server|dry-run|exclude-config|configurations-path|expert-options(-all|-detail)?)$)`)
	oracleOnly = regexp.MustCompile(`^--(pgo|pgo-instrument|pgo-sampling|enable-sbom|emit|gc=G1)(=|$)`)
)

// isComputed holds for a word with a Make variable or a location, which Bazel expands later.
func isComputed(word string) bool { return strings.Contains(word, "$(") }

type optionChecker struct {
	*program
	// table is empty for a release whose options are not known.
	table   optionTable
	modules map[*classpath.Entry]bool
	// extensible holds if the builder may have options beyond the table.
	extensible bool
}

// options finds the words that the driver or the builder refuses.
func (p *program) options(context.Context) (findings []*Finding, _ error) {
	c := optionChecker{program: p, table: readOptionTable(p.release), modules: p.modules()}
	c.extensible = p.distribution == "oracle" || slices.ContainsFunc(p.Arguments, func(a manifest.Arguments) bool {
		return slices.ContainsFunc(a.Words, macro.MatchString)
	})
	// GraalVM 21 loads a library's own options as a service, and 25 has the library declare them.
	if _, found := p.ClassPath.Find("META-INF/services/org.graalvm.compiler.options.OptionDescriptors"); found {
		c.extensible = true
	}
	provided := map[string]bool{}
	for _, file := range p.Manifest.GetPropertiesFiles() {
		for name := range strings.FieldsSeq(file.GetOthers()["ProvidedHostedOptions"]) {
			provided["-H:"+strings.TrimSuffix(name, "=")] = true
		}
	}
	for _, arguments := range p.Arguments {
		unlocked := false
		for _, word := range arguments.Words {
			name, _, _ := splitOption(word)
			var finding *Finding
			switch {
			case word == "-H:-UnlockExperimentalVMOptions" && !unlocked && arguments.Place.Jar != nil:
				finding = &Finding{Message: "follows no -H:+UnlockExperimentalVMOptions"}
			case name == "-H:UnlockExperimentalVMOptions":
				unlocked = strings.HasPrefix(word, "-H:+")
			case !provided[name] && !isComputed(word):
				finding = c.judge(word, arguments.Place.Jar)
			}
			if finding == nil {
				continue
			}
			finding.ID, finding.Subject, finding.Position = "rejected-option", name, arguments.Place.Position(word)
			finding.Message = word + " " + finding.Message
			edit := finding.Fix
			if edit == "" {
				edit = "remove it"
			}
			findings = append(findings, withRemedy(finding, arguments.Place, edit))
		}
	}
	return findings, nil
}

// judge returns what is wrong with one word, or nil. jar is nil for the command line.
func (c *optionChecker) judge(word string, jar *classpath.Entry) *Finding {
	switch {
	case jar != nil && driverOwn.MatchString(word):
		return &Finding{Message: "is allowed only on the command line"}
	case jar != nil && strings.HasPrefix(word, "@"):
		return &Finding{Message: "names an argument file, which only the command line may do", Fix: "write the options here"}
	case oracleOnly.MatchString(word):
		if c.distribution == "" || c.distribution == "oracle" {
			return nil
		}
		return &Finding{Message: "needs Oracle GraalVM, and this one is " + c.distribution}
	// A word without a dash is an option's value, or the merge has refused it.
	case !strings.HasPrefix(word, "-") || anyValue.MatchString(word) || macro.MatchString(word) || driverOwn.MatchString(word):
		return nil
	}
	if finding := c.judgeForm(word); finding != nil || jar == nil {
		return finding
	}
	return c.judgeInJar(word, jar)
}

func (c *optionChecker) judgeForm(word string) *Finding {
	name, form, value := splitOption(word)
	forms, known := c.table[name]
	switch {
	case len(c.table) == 0:
		return nil
	case !known:
		return c.unknown(name)
	case !strings.Contains(forms, form) && (form != bare || !strings.Contains(forms, inNextWord)):
		return &Finding{Message: "has a form that the option does not take", Fix: "write " + spell(name, forms)}
	case name == "--gc" && !slices.Contains([]string{"serial", "epsilon"}, value):
		return &Finding{Message: "names no garbage collector", Fix: "write serial, epsilon or G1"}
	}
	return nil
}

func (c *optionChecker) unknown(name string) *Finding {
	finding := &Finding{Message: fmt.Sprintf("is no option of GraalVM %d", c.release)}
	other := tabledReleases[1-slices.Index(tabledReleases, c.release)]
	_, elsewhere := readOptionTable(other)[name]
	match := nearest.Among(name, c.table.names())
	switch {
	case elsewhere:
		finding.Message += fmt.Sprintf(", only of %d", other)
		finding.Fix = fmt.Sprintf("remove it, or use GraalVM %d", other)
	case match.Misspelt:
		finding.Message += "; the nearest is " + match.Name
		finding.Fix = "write " + spell(match.Name, c.table[match.Name])
	case c.extensible:
		return nil
	}
	if c.extensible {
		finding.Severity = diag.Likely
	}
	return finding
}

// judgeInJar knows the options that would let one jar decide for the whole class path.
func (c *optionChecker) judgeInJar(word string, jar *classpath.Entry) *Finding {
	name, _, value := splitOption(word)
	values := strings.Split(strings.TrimRight(value, ","), ",")
	switch name {
	case "--initialize-at-build-time":
		if slices.Contains(values, "") && !c.hasArgument("-H:+AllowDeprecatedInitializeAllClassesAtBuildTime") {
			return &Finding{Message: "would initialize every class, which only the command line may ask", Fix: "name the packages after ="}
		}
	case "--link-at-build-time", "--exact-reachability-metadata":
		if value == "" && !c.modules[jar] {
			return &Finding{Message: "needs a list of packages in a jar on the class path", Fix: "name the packages after ="}
		}
		for _, item := range values {
			if item != "" && !strings.HasPrefix(item, "@") && !holds(jar, item) {
				return &Finding{Message: "names " + item + ", which is no class or package of this jar", Fix: "name only this jar's own packages"}
			}
		}
	case "--link-at-build-time-paths", "--exact-reachability-metadata-path", "-H:Preserve":
		return &Finding{Message: "is allowed only on the command line"}
	}
	for _, reference := range metadata.References(word) {
		if !reference.OnClassPath && !reference.Optional && !filepath.IsAbs(reference.Name) && !strings.HasPrefix(reference.Name, "${java.home}") {
			return &Finding{
				Message: "names a file outside the jars, which the builder cannot reach",
				Fix:     "write " + strings.TrimSuffix(name, "Files") + "Resources=${.}/FILE, with the file beside this one",
			}
		}
	}
	return nil
}

// holds reports whether jar has that class, or a class directly in that package.
func holds(jar *classpath.Entry, name string) bool {
	return slices.ContainsFunc(jar.Classes(name), func(class string) bool {
		return class == name || class[:max(0, strings.LastIndexByte(class, '.'))] == name
	}) || jar.Has(strings.ReplaceAll(name, ".", "/")+"/package-info.class")
}
