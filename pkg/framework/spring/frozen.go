package spring

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/framework"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// guardDir holds the resources that ProfileGuard and BuildProfiles read.
const guardDir = "META-INF/aot/spring/"

// configFiles lists what may be a configuration file in Spring Boot's default locations.
func configFiles(classPath *classpath.Path) []string {
	var files []string
	for _, entry := range classPath.Entries() {
		for file := range entry.Files("") {
			if !strings.ContainsAny(strings.TrimPrefix(file, "config/"), "/\r\n") && path.Ext(file) != ".class" {
				files = append(files, file)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// recordFrozenBeans reads what ApplicationProcessor found into the step's record, and adds the guard
// that the generated code calls.
func recordFrozenBeans(w *framework.Workspace) error {
	rows, err := os.ReadFile(filepath.Join(w.Temp, "frozen-beans"))
	if err != nil {
		return err
	}
	if w.Record.FrozenBeans, err = parseFrozenBeans(string(rows), w.Request); err != nil {
		return err
	}
	var table strings.Builder
	for _, bean := range w.Record.GetFrozenBeans() {
		if bean.GetProfiles() != "" {
			fields := []string{beanName(bean), strconv.FormatBool(bean.GetIncluded()), bean.GetProfiles(), bean.GetConfigFile()}
			table.WriteString(strings.Join(append(fields, bean.GetPropertyKeys()...), "\t") + "\n")
		}
	}
	files := javaFiles("ProfileGuard")
	files[guardDir+"frozen-beans"] = table.String()
	return errors.Join(w.AddFiles(files), w.WriteHints("profile-guard", []*aotv1.Hint{resourceHint(guardDir + "frozen-beans")}))
}

// parseFrozenBeans leaves out the libraries' beans that only properties decide, of which Boot has hundreds.
func parseFrozenBeans(rows string, request framework.Request) ([]*aotv1.FrozenBean, error) {
	const fixedFields = 5
	main, _ := request.ClassPath.FindClass(request.MainClass)
	lines := slices.Sorted(strings.Lines(rows))
	var beans []*aotv1.FrozenBean
	for _, line := range slices.Compact(lines) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if len(fields) < fixedFields {
			return nil, fmt.Errorf("spring: the AOT step's list of beans has the malformed line %q", line)
		}
		bean := &aotv1.FrozenBean{
			ClassName: fields[0], Method: fields[1], Included: fields[2] == "true",
			Profiles: fields[3], ConfigFile: fields[4], PropertyKeys: fields[fixedFields:],
		}
		class, found := request.ClassPath.FindClass(bean.GetClassName())
		if bean.GetProfiles() != "" || found && (class.Entry.Own || class.Entry == main.Entry) {
			beans = append(beans, bean)
		}
	}
	return beans, nil
}

func beanName(bean *aotv1.FrozenBean) string {
	return strings.TrimSuffix(bean.GetClassName()+"#"+bean.GetMethod(), "#")
}

// keepBuildProfiles makes the request's profiles the program's spring.profiles.active, unless its
// arguments or environment say otherwise.
func keepBuildProfiles(w *framework.Workspace) error {
	const listener = "rulesaot.spring.BuildProfiles"
	profiles := activeProfiles(w.Request)
	if profiles == "" {
		return nil
	}
	factories, err := os.ReadFile(filepath.Join(w.Resources, "META-INF", "spring.factories"))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	files := javaFiles("BuildProfiles")
	files[guardDir+"profiles"] = profiles
	files["META-INF/spring.factories"] = string(factories) + "\norg.springframework.context.ApplicationListener=" + listener + "\n"
	constructor := &aotv1.TypeAccess{Type: &aotv1.Type{Name: listener}, AllDeclaredConstructors: new(true)}
	hints := []*aotv1.Hint{resourceHint(guardDir + "profiles"), {Kind: &aotv1.Hint_Reflection{Reflection: constructor}}}
	return errors.Join(w.AddFiles(files), w.WriteHints("build-profiles", hints))
}

func activeProfiles(request framework.Request) string {
	return cmp.Or(strings.Join(request.Profiles, ","), request.Properties[profilesKey])
}

func resourceHint(name string) *aotv1.Hint {
	return &aotv1.Hint{Kind: &aotv1.Hint_Glob{Glob: &aotv1.Glob{Glob: name}}}
}
