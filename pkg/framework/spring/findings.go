package spring

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// shownBeans is how many beans one finding names.
const shownBeans = 8

// NoRefreshScope and WithoutRefreshScope are the fault and the fix for a bean in Spring Cloud's refresh scope.
const (
	NoRefreshScope      = "Spring's AOT output has no refresh scope"
	WithoutRefreshScope = "remove @RefreshScope, set spring.cloud.refresh.enabled=false in application.properties, and restart the program for new settings"
)

var profileName = regexp.MustCompile(`^[^!&|()]+$`)

// explainRefreshScope gives its fix to the failure that a bean in the refresh scope causes in the step.
func explainRefreshScope(err error) error {
	if fault, ok := errors.AsType[*diag.Error](err); ok && strings.Contains(fault.Message, "does not support org.springframework.cloud.context.scope.refresh.RefreshScope") {
		fault.ID, fault.Fix = "spring-refresh-scope", WithoutRefreshScope
	}
	return err
}

// CheckBeans returns a warning for each profile, and each property, that cannot have its effect on the
// set of beans at run time.
func CheckBeans(_ context.Context, m *aotv1.Manifest, path *classpath.Path) ([]*diag.Error, error) {
	var findings []*diag.Error
	for _, run := range m.GetFrameworkRuns() {
		for _, beans := range groupByCause(run) {
			findings = append(findings, beanFinding(run, beans, path))
		}
	}
	return findings, nil
}

// groupByCause drops what the user asked for, and what a profile's file explains better.
func groupByCause(run *aotv1.FrameworkRun) [][]*aotv1.FrozenBean {
	switchedByFile := map[string]bool{}
	for _, bean := range run.GetFrozenBeans() {
		if bean.GetConfigFile() != "" {
			switchedByFile[beanName(bean)] = true
		}
	}
	var groups [][]*aotv1.FrozenBean
	index := map[string]int{}
	for _, bean := range run.GetFrozenBeans() {
		if bean.GetConfigFile() == "" && bean.GetIncluded() {
			continue
		}
		if bean.GetProfiles() == "" && (switchedByFile[beanName(bean)] || setsAny(run, bean.GetPropertyKeys())) {
			continue
		}
		cause := fmt.Sprintf("%q %q %q %v", bean.GetProfiles(), bean.GetConfigFile(), bean.GetPropertyKeys(), bean.GetIncluded())
		if _, seen := index[cause]; !seen {
			index[cause], groups = len(groups), append(groups, nil)
		}
		groups[index[cause]] = append(groups[index[cause]], bean)
	}
	return groups
}

// setsAny reports whether the build set one of the properties, in any spelling that Boot accepts.
func setsAny(run *aotv1.FrameworkRun, keys []string) bool {
	plain := strings.NewReplacer("-", "", "_", "")
	return slices.ContainsFunc(run.GetPropertyKeys(), func(set string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return strings.EqualFold(plain.Replace(key), plain.Replace(set)) })
	})
}

func beanFinding(run *aotv1.FrameworkRun, beans []*aotv1.FrozenBean, path *classpath.Path) *diag.Error {
	first := beans[0]
	profiles, keys, names := first.GetProfiles(), strings.Join(first.GetPropertyKeys(), ", "), listBeans(beans)
	finding := &diag.Error{ID: "spring-profile", Severity: diag.Likely, Subject: profiles}
	if class, found := path.FindClass(first.GetClassName()); found {
		finding.Position = class.Entry.Position(class.File)
	}
	switch {
	case profiles == "":
		finding.ID, finding.Subject = "spring-property", strings.Join(first.GetPropertyKeys(), ",")
		finding.Message = fmt.Sprintf("%s left out because of the property %s, and setting it at run time will not add any bean", names, keys)
		key := first.GetPropertyKeys()[0]
		finding.Fix = fmt.Sprintf("decide it at build time, for on or for off: --property %s=VALUE", key)
		finding.BazelFix = fmt.Sprintf("decide it at build time, for on or for off: properties = {%q: \"VALUE\"}", key)
		return finding
	case first.GetConfigFile() == "":
		finding.Message = fmt.Sprintf("%s left out, since the profile %q is not active at build time", names, profiles)
	default:
		if entry, found := path.Find(first.GetConfigFile()); found {
			finding.Position = entry.Position(first.GetConfigFile())
		}
		state, effect := "left out", "on"
		if first.GetIncluded() {
			state, effect = "built in", "off"
		}
		finding.Message = fmt.Sprintf("%s %s, so the profile %q cannot turn that %s with %s", names, state, profiles, effect, keys)
	}
	if profileName.MatchString(profiles) && profiles != "default" {
		finding.Message += "; the executable refuses to start with that profile"
		finding.Fix = "to run with it, pass --profile " + profiles
		finding.BazelFix = fmt.Sprintf("to run with it, add %q to profiles", profiles)
	} else {
		finding.Fix = fmt.Sprintf("to run that way, choose each --profile so that %q holds; now they are %q", profiles, run.GetProfiles())
		finding.BazelFix = fmt.Sprintf("to run that way, choose profiles so that %q holds; now they are %q", profiles, run.GetProfiles())
	}
	return finding
}

// listBeans returns the start of a sentence, such as "the beans a.B and a.C#d are".
func listBeans(beans []*aotv1.FrozenBean) string {
	var names []string
	for _, bean := range beans[:min(len(beans), shownBeans)] {
		names = append(names, beanName(bean))
	}
	if len(beans) > shownBeans {
		names = append(names, fmt.Sprintf("%d more", len(beans)-shownBeans))
	}
	last := len(names) - 1
	if last == 0 {
		return "the bean " + names[0] + " is"
	}
	return "the beans " + strings.Join(names[:last], ", ") + " and " + names[last] + " are"
}
