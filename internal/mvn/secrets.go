package mvn

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// longValue is the length from which a value that shows in the model is no coincidence, even if no
// POM that we could read refers to it.
const longValue = 8

// defaultLayout is in each model without being in a POM.
const defaultLayout = "/src/main/java /src/main/resources /src/test/java /src/test/resources /target/classes"

var (
	// Such as the Java release that many settings files define.
	harmless   = regexp.MustCompile(`^(|true|false|(?i:utf-?8)|\d{1,2}(\.\d{1,3}){0,2})$`)
	definition = regexp.MustCompile(`(?s)^(?:-D|--define=)?([^-=][^=]*)=(.*)$`)
	userInfo   = regexp.MustCompile(`://[^/\s]*@`)
	urlQuery   = regexp.MustCompile(`(://[^?\s]*)\?\S*`)
	// Maven's parser quotes the text before a mistake, which in a settings file may be a password.
	parserContext = regexp.MustCompile(`seen \.\.\..*`)
)

// WithoutCredentials drops the user, the password and the query from each URL in text.
func WithoutCredentials(text string) string {
	return urlQuery.ReplaceAllString(userInfo.ReplaceAllString(text, "://"), "$1")
}

// outside holds what Maven may interpolate and the project does not state: variables of the
// environment, and properties of the settings and the command line.
type outside struct {
	values map[string][]string
	// stated is all the text of the project's POMs and their parents.
	stated strings.Builder
	// root is the project's directory, which PWD, OLDPWD and HOME may overlap.
	root string
}

func newOutside(root string, env, args []string) *outside {
	o := &outside{values: map[string][]string{}, root: root}
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		if name == "MAVEN_OPTS" || name == "MAVEN_ARGS" || strings.HasSuffix(name, "JAVA_OPTIONS") || name == "JAVA_TOOL_OPTIONS" {
			args = append(slices.Clip(args), strings.Fields(value)...)
		}
		o.add("env."+name, value)
	}
	for _, arg := range args {
		if parts := definition.FindStringSubmatch(arg); parts != nil {
			o.add(parts[1], strings.Trim(parts[2], `"'`))
		}
	}
	return o
}

func (o *outside) add(name, value string) {
	for line := range strings.Lines(value) {
		if line = strings.TrimSpace(line); !harmless.MatchString(line) {
			o.values[name] = append(o.values[name], line)
		}
	}
}

func (o *outside) state(pom *Element) {
	pom.walk(func(_, child *Element) { o.stated.WriteString(child.Text + "\n") })
}

// masker returns what turns each outside value back into the expression that stands for it.
func (o *outside) masker() func(string) string {
	stated := o.stated.String()
	referenced := map[string]bool{}
	for _, match := range Expression.FindAllStringSubmatch(stated, -1) {
		// Maven also finds a variable of the environment by its bare name.
		referenced[match[1]], referenced["env."+match[1]] = true, true
	}
	names := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(o.values)) {
		for _, value := range o.values[name] {
			isOpen := strings.Contains(o.root, value) || strings.HasPrefix(value, o.root) || strings.Contains(defaultLayout, value)
			if !isOpen && (referenced[name] || len(value) >= longValue && names[value] == "" && !strings.Contains(stated, value)) {
				names[value] = name
			}
		}
	}
	var pairs []string
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	for _, value := range slices.SortedFunc(maps.Keys(names), longestFirst) {
		pairs = append(pairs, value, "${"+names[value]+"}")
	}
	replacer := strings.NewReplacer(pairs...)
	return func(text string) string {
		if masked := replacer.Replace(text); masked != text && !strings.Contains(stated, text) {
			return masked
		}
		return text
	}
}

// mask rewrites an effective model so that no later step can print an outside value. The coordinates
// of artifacts stay, since a repository must know them.
func (o *outside) mask(model *Element, masked func(string) string) {
	properties := model.Get("properties")
	model.walk(func(parent, child *Element) {
		isArtifact := slices.Contains([]string{"dependency", "parent", "path", "annotationProcessorPath"}, parent.Name())
		switch {
		case isArtifact && slices.Contains([]string{"groupId", "artifactId", "version", "classifier"}, child.Name()):
		case parent == properties && o.values[child.Name()] != nil:
			child.Text = "${" + child.Name() + "}"
		default:
			child.Text = masked(child.Text)
		}
	})
}
