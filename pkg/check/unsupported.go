package check

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
	"github.com/rules-aot/rules_aot/pkg/classpath"
	"github.com/rules-aot/rules_aot/pkg/diag"
	"github.com/rules-aot/rules_aot/pkg/framework/spring"
	"github.com/rules-aot/rules_aot/pkg/maven"
	aotv1 "github.com/rules-aot/rules_aot/proto/aot/v1"
)

const (
	noAgents     = "an executable has no JVM that a Java agent could change classes in"
	withoutAgent = "weave at build time, or use the library's API in place of its agent"
	noMocks      = "Mockito defines classes at run time, which an executable cannot do"
	withoutMocks = "write a fake, or mark the test @DisabledInNativeImage and, with Spring, @DisabledInAotMode"
)

// unsupportedUse is a class of a library that the user's code cannot use in an executable.
type unsupportedUse struct {
	id, class string
	// methods are those that must not be called. With none, the class is an annotation.
	methods  []string
	why, fix string
}

var unsupportedUses = []unsupportedUse{
	{"spring-refresh-scope", "org.springframework.cloud.context.config.annotation.RefreshScope", nil, spring.NoRefreshScope, spring.WithoutRefreshScope},
	{"java-agent", "org.springframework.context.annotation.EnableLoadTimeWeaving", nil, noAgents, withoutAgent},
	{"java-agent", "net.bytebuddy.agent.ByteBuddyAgent", []string{"install", "attach"}, noAgents, withoutAgent},
	{"java-agent", "co.elastic.apm.attach.ElasticApmAttacher", []string{"attach"}, noAgents, withoutAgent},
	{"java-agent", "reactor.tools.agent.ReactorDebugAgent", []string{"init"}, noAgents, withoutAgent},
	{"java-agent", "reactor.blockhound.BlockHound", []string{"install"}, noAgents, withoutAgent},
	{"unsupported-feature", "org.mockito.Mockito", []string{"mock", "spy", "mockStatic", "mockConstruction"}, noMocks, withoutMocks},
	{"unsupported-feature", "org.mockito.Mock", nil, noMocks, withoutMocks},
	{"unsupported-feature", "org.mockito.Spy", nil, noMocks, withoutMocks},
	{"unsupported-feature", "org.springframework.boot.test.mock.mockito.MockBean", nil, noMocks, withoutMocks},
	{"unsupported-feature", "org.springframework.boot.test.mock.mockito.SpyBean", nil, noMocks, withoutMocks},
	{"unsupported-feature", "org.springframework.test.context.bean.override.mockito.MockitoBean", nil, noMocks, withoutMocks},
	{"unsupported-feature", "org.springframework.test.context.bean.override.mockito.MockitoSpyBean", nil, noMocks, withoutMocks},
	{
		"unsupported-feature", "org.springframework.boot.builder.SpringApplicationBuilder", []string{"child", "parent", "sibling"},
		"Spring's AOT step generates one application context, and no hierarchy", "put all beans into one context",
	},
}

// unsupportedLibrary is what Spring's manuals advise against in an executable, known by one class.
type unsupportedLibrary struct{ class, versions, why, fix string }

var unsupportedWithSpring = []unsupportedLibrary{
	{"org.springframework.cloud.bootstrap.marker.Marker", "", "Spring Cloud's bootstrap context has no AOT support", "remove spring-cloud-starter-bootstrap, and use spring.config.import"},
	{"org.crac.Core", "", "CRaC makes Spring take paths that do not work in an executable", "remove org.crac:crac"},
	{"groovy.lang.GroovyObject", "", "Spring does not support Groovy in an executable", "remove Groovy, or give it hints and test each of its uses natively"},
	{"org.apache.logging.log4j.core.LoggerContext", "(,2.25.0)", "Spring Boot does not support this Log4j 2 in an executable", "log with Logback, as spring-boot-starter-logging does"},
}

// libraryAgents are the packages of agents whose jars are mostly used as plain libraries.
var libraryAgents = []string{
	"com.alibaba.ttl.", "io.ebean.", "kotlinx.coroutines.", "lombok.", "net.bytebuddy.", "org.apache.openjpa.",
	"org.aspectj.", "org.eclipse.persistence.", "org.h2.", "org.mockito.", "org.openjdk.jol.",
}

func (p *program) agents(context.Context) (findings []*Finding, _ error) {
	for _, entry := range p.ClassPath.Entries() {
		for _, attribute := range []string{"Launcher-Agent-Class", "Premain-Class", "Agent-Class"} {
			agent := entry.Attribute(attribute)
			if agent != "" && !slices.ContainsFunc(libraryAgents, func(prefix string) bool { return strings.HasPrefix(agent, prefix) }) {
				findings = append(findings, &Finding{
					ID: "java-agent", Severity: diag.Likely, Subject: agent, Position: entry.Position("META-INF/MANIFEST.MF"),
					Message: fmt.Sprintf("the %s %s will never run: %s", attribute, agent, noAgents), Fix: withoutAgent,
				})
				break
			}
		}
	}
	return findings, nil
}

func (p *program) unsupportedLibraries(context.Context) (findings []*Finding, _ error) {
	if !p.hasSpringStep() {
		return nil, nil
	}
	for _, library := range unsupportedWithSpring {
		versions, err := maven.ParseRange(library.versions)
		if err != nil {
			return nil, err
		}
		class, present := p.ClassPath.FindClass(library.class)
		if present && (class.Entry.Coordinates.Version == "" || versions.Contains(class.Entry.Coordinates.Version)) {
			findings = append(findings, &Finding{
				ID: "unsupported-feature", Severity: diag.Likely, Subject: library.class, Position: class.Entry.Position(""),
				Message: library.why, Fix: library.fix,
			})
		}
	}
	return findings, nil
}

// unsupportedCode reads the user's classes only if the class path has something that they must not use.
func (p *program) unsupportedCode(ctx context.Context) (findings []*Finding, _ error) {
	uses := slices.DeleteFunc(slices.Clone(unsupportedUses), func(use unsupportedUse) bool { return !p.ClassPath.HasClass(use.class) })
	var names []string
	for _, use := range uses {
		names = append(names, use.class)
	}
	for file, class := range p.ownClassesNaming(ctx, names...) {
		for _, use := range uses {
			if finding := p.findUse(file, class, use); finding != nil {
				findings = append(findings, finding)
			}
		}
	}
	return findings, nil
}

// ownClassesNaming yields the user's classes that may refer to one of the named. It skips damaged ones,
// which the check of the calls reports.
func (p *program) ownClassesNaming(ctx context.Context, names ...string) iter.Seq2[classpath.Class, *classfile.Class] {
	var marks [][]byte
	for _, name := range names {
		marks = append(marks, []byte(strings.ReplaceAll(name, ".", "/")))
	}
	return func(yield func(classpath.Class, *classfile.Class) bool) {
		for _, entry := range p.ClassPath.Entries() {
			if !entry.Own || len(marks) == 0 {
				continue
			}
			for _, name := range entry.Classes("") {
				file, found := p.ClassPath.FindClass(name)
				if !found || file.Entry != entry || ctx.Err() != nil {
					continue
				}
				content, _ := entry.Read(file.File)
				if !slices.ContainsFunc(marks, func(mark []byte) bool { return bytes.Contains(content, mark) }) {
					continue
				}
				if class, err := classfile.Parse(content); err == nil && !yield(file, class) {
					return
				}
			}
		}
	}
}

func (p *program) hasSpringStep() bool {
	return slices.ContainsFunc(p.Manifest.GetFrameworkRuns(), func(run *aotv1.FrameworkRun) bool { return run.GetFramework() == "spring" })
}

func simpleName(class string) string { return class[strings.LastIndexByte(class, '.')+1:] }

func (p *program) findUse(file classpath.Class, class *classfile.Class, use unsupportedUse) *Finding {
	what := simpleName(use.class)
	call := slices.IndexFunc(class.Calls, func(call classfile.MethodRef) bool {
		return call.Class == use.class && slices.Contains(use.methods, call.Name)
	})
	switch {
	case call >= 0:
		what = "calls " + what + "." + class.Calls[call].Name
	case p.isAnnotated(class, use.class):
		what = "uses @" + what
	default:
		return nil
	}
	if p.isLeftOut(class.Name, "") || use.why == noMocks && isDisabledNatively(class.Annotations) {
		return nil
	}
	finding := &Finding{
		ID: use.id, Severity: diag.Likely, Subject: class.Name, Position: file.Entry.Position(file.File),
		Message: fmt.Sprintf("%s %s, but %s", class.Name, what, use.why), Fix: use.fix,
	}
	if use.id == "spring-refresh-scope" {
		finding.Severity = diag.Sure // The first call of the bean throws.
	}
	return finding
}

func (p *program) isAnnotated(class *classfile.Class, annotation string) bool {
	_, onClass := class.Annotations.Find(annotation)
	return onClass || slices.ContainsFunc(slices.Concat(class.Fields, class.Methods), func(member classfile.Member) bool {
		_, onMember := member.Annotations.Find(annotation)
		return onMember && !p.isLeftOut(class.Name, member.Name)
	})
}

func (p *program) isLeftOut(class, method string) bool {
	return slices.ContainsFunc(p.Manifest.GetFrameworkRuns(), func(run *aotv1.FrameworkRun) bool {
		return slices.ContainsFunc(run.GetFrozenBeans(), func(bean *aotv1.FrozenBean) bool {
			return bean.GetClassName() == class && bean.GetMethod() == method && !bean.GetIncluded()
		})
	})
}

func isDisabledNatively(annotations classfile.Annotations) bool {
	return slices.ContainsFunc(annotations, func(annotation classfile.Annotation) bool {
		return strings.HasSuffix(annotation.Type, ".DisabledInNativeImage") || strings.HasSuffix(annotation.Type, ".DisabledInAotMode")
	})
}
