package manifest

import (
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/metadata"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

// Explanation is a manifest, or the part of it about one name, with every index resolved.
type Explanation struct {
	// Registered is false if nothing in force is about the name that was asked about.
	Registered bool `json:"registered"`
	// Answer says what the rest amounts to, where that is not plain.
	Answer []string `json:"answer,omitempty"`
	// Nearest is a registered name that may have been meant.
	Nearest string `json:"nearest,omitempty"`

	MainClass string `json:"mainClass,omitempty"`
	GraalVM   string `json:"graalvm"`
	// ClassPath lists the names of the entries that are asked about, in order.
	ClassPath  []string     `json:"classPath,omitempty"`
	Frameworks []Framework  `json:"frameworks,omitempty"`
	Beans      []Bean       `json:"beans,omitempty"`
	Hints      []Hint       `json:"hints"`
	Options    []Option     `json:"options,omitempty"`
	Repository []Match      `json:"repository,omitempty"`
	Fixes      []Fix        `json:"fixes,omitempty"`
	Hidden     []Hidden     `json:"hidden,omitempty"`
	Duplicates []Duplicates `json:"duplicates,omitempty"`
}

// Origin is an [aotv1.Origin], with the coordinates of its jar.
type Origin struct {
	Kind        string `json:"kind"`
	Source      string `json:"source"`
	Entry       string `json:"entry,omitempty"`
	Coordinates string `json:"coordinates,omitempty"`
}

func (o Origin) String() string {
	return o.Kind + " " + diag.Position{Source: o.Source, Entry: o.Entry}.String()
}

// Hint is an [aotv1.Hint] in the words of [metadata.Describe].
type Hint struct {
	Sort    string `json:"sort"`
	Subject string `json:"subject"`
	Dialect string `json:"dialect"`
	// Condition is "typeReachable T" or "typeReached T".
	Condition string   `json:"condition,omitempty"`
	Details   []Detail `json:"details,omitempty"`
	Origins   []Origin `json:"origins"`
}

// Detail is a flag, member or list of a hint. It has origins if they are fewer than the hint's.
type Detail struct {
	Text    string   `json:"text"`
	Origins []Origin `json:"origins,omitempty"`
}

// Option is one word of the builder's arguments.
type Option struct {
	Argument string   `json:"argument"`
	Origins  []Origin `json:"origins"`
}

// Framework is an [aotv1.FrameworkRun].
type Framework struct {
	Name         string   `json:"name"`
	Version      string   `json:"version,omitempty"`
	Profiles     []string `json:"profiles,omitempty"`
	PropertyKeys []string `json:"propertyKeys,omitempty"`
}

// Bean is an [aotv1.FrozenBean].
type Bean struct {
	// Name is a class, with "#" and the factory method if there is one.
	Name     string `json:"name"`
	Included bool   `json:"included"`
	// Condition is such as "the profiles prod".
	Condition string `json:"condition"`
}

// Match is an [aotv1.RepositoryMatch].
type Match struct {
	Artifact   string `json:"artifact"`
	Directory  string `json:"directory,omitempty"`
	Match      string `json:"match"`
	Detail     string `json:"detail,omitempty"`
	RequiredBy string `json:"requiredBy,omitempty"`
	Override   bool   `json:"override,omitempty"`
}

// Fix is an [aotv1.AppliedFix].
type Fix struct {
	ID       string `json:"id"`
	Artifact string `json:"artifact"`
	Reason   string `json:"reason"`
	Link     string `json:"link,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
}

// Hidden is an [aotv1.HiddenFile] with its jar.
type Hidden struct {
	Source string `json:"source"`
	Entry  string `json:"entry"`
	Reason string `json:"reason"`
	Detail string `json:"detail"`
}

// Duplicates are classes of which the copy in Used hides different ones in Shadowed.
type Duplicates struct {
	Classes  []string `json:"classes"`
	Used     string   `json:"used"`
	Shadowed []string `json:"shadowed"`
}

// Explain tells what m registers, who asked for it, and what was overridden. A name narrows that
// to a class, a member, a package, a resource, a bundle, a jar, an artifact, a fix, a label or a
// hint file. m must come from [Merge] or [Load].
func Explain(m *aotv1.Manifest, name string) *Explanation {
	x := newExplainer(m, name)
	e := x.explain()
	if name == "" {
		return e
	}
	// A pattern such as ".*" selects a member's name too.
	if !slices.ContainsFunc(e.Hints, func(hint Hint) bool { return !strings.HasPrefix(hint.Sort, "resource") || hint.spellsOut(name) }) && !x.namesSource(e) {
		if member := explainMember(m, name); member != nil {
			return member
		}
	}
	if x.answer(e); !e.Registered {
		e.Hidden = hiddenFiles(m, func(string, string) bool { return true })
	}
	return e
}

func (x *explainer) explain() *Explanation {
	m := x.manifest
	e := &Explanation{Registered: true, MainClass: m.GetMainClass(), GraalVM: m.GetGraalvmVersion(), Hints: []Hint{}}
	// involved holds the sources of the hints shown, whose story is told too.
	involved := map[string]bool{}
	for _, hint := range m.GetHints() {
		if x.fromSource(hint.GetOrigins()...) || x.isAbout(hint) {
			e.Hints = append(e.Hints, x.hint(hint))
			for _, index := range hint.GetOrigins() {
				involved[x.origins[index].Source] = true
			}
		}
	}
	for _, match := range m.GetRepositoryMatches() {
		if x.isArtifact(match.GetArtifact()) || involved[match.GetDirectory()] {
			e.Repository = append(e.Repository, Match{match.GetArtifact(), match.GetDirectory(), match.GetMatch(), match.GetDetail(), match.GetRequiredBy(), match.GetOverride()})
		}
	}
	e.Options = x.options()
	for _, option := range e.Options {
		for _, origin := range option.Origins {
			involved[origin.Source] = true
		}
	}
	for _, fix := range m.GetFixes() {
		if x.isSource(fix.GetId()) || involved[fix.GetId()] {
			e.Fixes = append(e.Fixes, Fix{fix.GetId(), fix.GetArtifact(), fix.GetReason(), fix.GetLink(), fix.GetDisabled()})
		}
	}
	for _, entry := range m.GetClassPath() {
		if x.isSource(entry.GetName()) {
			e.ClassPath = append(e.ClassPath, entry.GetName())
		}
	}
	e.Hidden = hiddenFiles(m, func(jar, cause string) bool { return x.isSource(jar) || x.isSource(cause) || involved[cause] })
	for _, run := range m.GetFrameworkRuns() {
		if x.name == "" {
			e.Frameworks = append(e.Frameworks, Framework{run.GetFramework(), run.GetVersion(), run.GetProfiles(), run.GetPropertyKeys()})
		}
		for _, bean := range run.GetFrozenBeans() {
			if x.name == "" || x.isType(bean.GetClassName()) {
				e.Beans = append(e.Beans, describeBean(bean))
			}
		}
	}
	e.Duplicates = x.duplicates()
	return e
}

func hiddenFiles(m *aotv1.Manifest, wanted func(jar, cause string) bool) (files []Hidden) {
	for _, entry := range m.GetClassPath() {
		if entry.GetRemoved() && wanted(entry.GetName(), "") {
			files = append(files, Hidden{entry.GetName(), "", enumWord(aotv1.HiddenFile_REASON_FRAMEWORK.String()), "the whole jar"})
		}
		for _, file := range entry.GetHiddenFiles() {
			if wanted(entry.GetName(), file.GetDetail()) {
				files = append(files, Hidden{entry.GetName(), file.GetPath(), enumWord(file.GetReason().String()), file.GetDetail()})
			}
		}
	}
	return files
}

func describeBean(bean *aotv1.FrozenBean) Bean {
	var profiles, properties []string
	if expression := bean.GetProfiles(); expression != "" {
		profiles = []string{"the profiles " + expression}
	}
	if keys := bean.GetPropertyKeys(); len(keys) > 0 {
		properties = []string{"the properties " + strings.Join(keys, ", ")}
	}
	condition := strings.Join(slices.Concat(profiles, properties), " and ")
	// With a file, the profiles are those that would reverse the choice, not those that made it.
	if file := bean.GetConfigFile(); file != "" && properties != nil {
		condition = strings.Join(append([]string{properties[0] + ", which " + file + " sets otherwise"}, profiles...), " for ")
	}
	return Bean{strings.TrimSuffix(bean.GetClassName()+"#"+bean.GetMethod(), "#"), bean.GetIncluded(), condition}
}

// State is such as "left out by the profiles prod".
func (b Bean) State() string {
	if b.Included {
		return "included by " + b.Condition
	}
	return "left out by " + b.Condition
}

// enumWord turns KIND_CLASS_PATH into class-path.
func enumWord(constant string) string {
	_, word, _ := strings.Cut(constant, "_")
	return strings.ToLower(strings.ReplaceAll(word, "_", "-"))
}

func (x *explainer) resolve(indexes ...uint32) []Origin {
	var origins []Origin
	for _, index := range indexes {
		origins = append(origins, x.origins[index])
	}
	return origins
}

func (x *explainer) hint(hint *aotv1.Hint) Hint {
	told := Hint{Dialect: enumWord(hint.GetDialect().String()), Origins: x.resolve(hint.GetOrigins()...)}
	told.Sort, told.Subject = metadata.Describe(hint)
	if hint.GetCondition() != "" {
		told.Condition = metadata.ConditionKey(hint.GetDialect()) + " " + hint.GetCondition()
	}
	detail := func(text string, origins ...uint32) {
		told.Details = append(told.Details, Detail{text, x.resolve(origins...)})
	}
	access := metadata.Access(hint)
	for _, flag := range metadata.Flags(access) {
		detail(flag)
	}
	for _, field := range access.GetFields() {
		detail("field "+field.GetName(), field.GetOrigins()...)
	}
	for _, method := range access.GetMethods() {
		detail("method "+signature(method), method.GetOrigins()...)
	}
	for _, method := range access.GetQueriedMethods() {
		detail("queried method "+signature(method), method.GetOrigins()...)
	}
	if locales := hint.GetBundle().GetLocales(); locales != nil {
		detail("locales [" + strings.Join(locales.GetTags(), ", ") + "]")
	}
	if classes := hint.GetBundle().GetClassNames(); classes != nil {
		detail("classes [" + strings.Join(classes.GetNames(), ", ") + "]")
	}
	if class := hint.GetSerialization().GetCustomTargetConstructorClass(); class != "" {
		detail("constructor of " + class)
	}
	for _, extra := range hint.GetExtras() {
		detail(extra.GetKey() + " " + extra.GetJson())
	}
	return told
}

func signature(method *aotv1.Method) string {
	if method.GetParameterTypes() == nil {
		return method.GetName() + "(*)"
	}
	return method.GetName() + "(" + strings.Join(method.GetParameterTypes().GetNames(), ", ") + ")"
}

// options lists the arguments of the class path's properties files, then [DriverArguments].
func (x *explainer) options() []Option {
	var options []Option
	add := func(word string, origins ...uint32) {
		if x.fromSource(origins...) || x.isAboutArgument(word) {
			options = append(options, Option{word, x.resolve(origins...)})
		}
	}
	for _, file := range x.manifest.GetPropertiesFiles() {
		if x.manifest.GetOrigins()[file.GetOrigin()].GetKind() == aotv1.Origin_KIND_HINT_FILE {
			continue
		}
		for _, word := range file.GetArgs() {
			add(word, file.GetOrigin())
		}
		for _, word := range file.GetJavaArgs() {
			add("-J"+word, file.GetOrigin())
		}
	}
	for _, initialization := range x.manifest.GetOptions().GetClassInitialization() {
		add(initializationArgument(initialization), initialization.GetOrigins()...)
	}
	for _, feature := range x.manifest.GetOptions().GetFeatures() {
		add(featureArgument(feature), feature.GetOrigins()...)
	}
	for _, arguments := range x.manifest.GetOptions().GetArguments() {
		for _, word := range arguments.GetWords() {
			add(word, arguments.GetOrigin())
		}
	}
	return options
}

func (x *explainer) duplicates() []Duplicates {
	var all []Duplicates
	for _, group := range x.manifest.GetDuplicateClasses() {
		var jars []string
		for _, index := range group.GetEntries() {
			jars = append(jars, x.manifest.GetClassPath()[index].GetName())
		}
		classes := group.GetClasses()
		if !slices.ContainsFunc(jars, x.isSource) {
			classes = slices.DeleteFunc(slices.Clone(classes), func(class string) bool { return !x.isType(class) })
		}
		if len(classes) > 0 && len(jars) > 0 {
			all = append(all, Duplicates{classes, jars[0], jars[1:]})
		}
	}
	return all
}
