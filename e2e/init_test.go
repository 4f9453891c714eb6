//go:build e2e

package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"

	"github.com/rules-aot/rules_aot/pkg/classpath"
)

// initialize runs aot init in the workspace, and returns all that it printed.
func (w *workspace) initialize(aot string, args ...string) (string, error) {
	cmd := exec.Command(aot, append([]string{"init", "--rules", w.rules}, args...)...)
	cmd.Dir, cmd.Env = w.dir, append(os.Environ(), w.env...)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func TestInitMakesAWorkingModule(t *testing.T) {
	w, aot := newWorkspace(t, ""), buildAot(t)
	project, err := txtar.ParseFile("testdata/init.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range project.Files {
		w.write(file.Name, string(file.Data))
	}
	output, err := w.initialize(aot, "--force")
	if err != nil || strings.Count(output, "warning:") != 1 {
		t.Fatalf("want only the warning about the rules' path, got %v\n%s", err, output)
	}
	execute(t, w.dir, os.Environ(), "buildifier", "-mode=diff", "-diff_command=diff", "-lint=warn", "-r", ".")

	wantContains(t, w.run("test", "//...", "--build_tests_only", "--test_output=errors"), "2 tests pass")
	wantContains(t, w.run("run", "//app:till.jvm"), "Label[name=tea]\n1.4-SNAPSHOT it's \"a\" $(b) $HOME `c` é #d\nplain\nlombok: null\n")
	wantContains(t, w.run("aquery", "--include_param_files", `mnemonic("NativeImageCompile", //app:till)`), "epsilon", "--trace-class-initialization=a.B$C")
}

func TestInitWritesWhatBuildifierWould(t *testing.T) {
	w := &workspace{t: t, dir: t.TempDir()}
	cases, _ := filepath.Glob("../pkg/migrate/testdata/*.txtar")
	for _, name := range cases {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, file := range archive.Files {
			w.write(filepath.Join(filepath.Base(name), file.Name), string(file.Data))
		}
	}
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	execute(t, w.dir, os.Environ(), "buildifier", "-mode=diff", "-diff_command=diff", "-lint=warn", "-r", ".")
}

const privateGroup = "rulesaot.inittest"

func dependencyOn(artifact, version, more string) string {
	return fmt.Sprintf("<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>%s</dependency>", privateGroup, artifact, version, more)
}

// privateRepository wants the password canary-password. Maven takes shared 1, which is nearer, where
// rules_jvm_external would take 2.
func privateRepository(t *testing.T) *httptest.Server {
	dependencies := map[string]string{
		"near-1": dependencyOn("shared", "1", "") + dependencyOn("absent", "1", ""), "far-1": dependencyOn("between", "1", ""),
		"between-1": dependencyOn("shared", "2", ""), "shared-1": "", "shared-2": "",
	}
	var jar bytes.Buffer
	if err := classpath.WriteJar(&jar, map[string][]byte{"a": nil}); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, extension, _ := strings.Cut(filepath.Base(r.URL.Path), ".")
		artifact, version, _ := strings.Cut(name, "-")
		listed, found := dependencies[name]
		switch _, password, _ := r.BasicAuth(); {
		case password != "canary-password":
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		case found && extension == "jar":
			_, _ = w.Write(jar.Bytes())
		case found && extension == "pom":
			fmt.Fprintf(w, "<project><modelVersion>4.0.0</modelVersion><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version><dependencies>%s</dependencies></project>", privateGroup, artifact, version, listed)
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(func() {
		server.Close()
		home, _ := os.UserHomeDir()
		_ = os.RemoveAll(filepath.Join(home, ".m2", "repository", strings.ReplaceAll(privateGroup, ".", "/")))
	})
	return server
}

const secretSettings = `<settings>
<servers><server><id>company</id><username>canary-user</username><password>${env.REPOSITORY_PASSWORD}</password></server></servers>
<profiles><profile><id>mine</id><properties><pin>canary</pin><built>canary-${project.artifactId}</built></properties></profile></profiles>
<activeProfiles><activeProfile>mine</activeProfile></activeProfiles></settings>`

const secretPOM = `<?xml version="1.0" encoding="UTF-16"?>
<project><modelVersion>4.0.0</modelVersion><groupId>example</groupId><artifactId>shop</artifactId><version>1</version>
<properties><indirect>a-${env.TOKEN}</indirect></properties>
<repositories>
  <repository><id>company</id><url>%[1]s/releases</url></repository>
  <repository><id>inline</id><url>http://me:${env.TOKEN}@%[2]s/inline</url></repository>
  <repository><id>path</id><url>%[1]s/${pin}</url></repository>
</repositories>
<dependencies>%[3]s</dependencies>
<build><resources><resource><directory>res</directory><filtering>true</filtering></resource></resources><plugins>
  <plugin><artifactId>maven-compiler-plugin</artifactId><configuration><compilerArgs><a>-Ak=${pin}</a></compilerArgs></configuration></plugin>
  <plugin><groupId>org.graalvm.buildtools</groupId><artifactId>native-maven-plugin</artifactId><version>1.1.8</version><extensions>true</extensions><configuration>
    <agent><enabled>true</enabled></agent><mainClass>App</mainClass><imageName>${pin}</imageName>
    <systemProperties><a>${indirect}</a><b>${built}</b><c>${TOKEN}</c><d>${given}</d><open>café</open></systemProperties>
    <buildArgs><a>--features=${env.SPACED}</a><a>${env.TOKEN}</a><a>-H:ConfigurationFileDirectories=${pin}</a></buildArgs>
  </configuration></plugin>
</plugins></build></project>`

func TestInitKeepsSecretsAndMavensVersions(t *testing.T) {
	server, aot, settings := privateRepository(t), buildAot(t), filepath.Join(t.TempDir(), "settings.xml")
	if err := os.WriteFile(settings, []byte(secretSettings), 0o600); err != nil {
		t.Fatal(err)
	}
	w := &workspace{t: t, dir: t.TempDir(), rules: "1.0.0", env: []string{"GRAALVM_HOME=", "TOKEN=canary-token", "SPACED=canary.A, -canary.B", "REPOSITORY_PASSWORD=canary-password"}}
	writePOM := func(more string) {
		exclusion := "<exclusions><exclusion><groupId>" + privateGroup + "</groupId><artifactId>absent</artifactId></exclusion></exclusions>"
		pom := fmt.Sprintf(secretPOM, server.URL, server.Listener.Addr(), dependencyOn("far", "1", more)+dependencyOn("near", "1", exclusion))
		pom, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(pom, "\n", "\r\n"))
		w.write("pom.xml", pom)
	}
	writePOM("")
	w.write("src/main/java/App.java", "class App {}")
	w.write("res/app.properties", "${indirect} ${pin} ${built} ${env.TOKEN}")
	maven := []string{"--", "--global-settings", settings, "-Dgiven=canary-given"}

	// The dry run prints every file, and every omission.
	output, err := w.initialize(aot, append([]string{"--dry-run"}, maven...)...)
	if err != nil || strings.Contains(output, "canary") {
		t.Fatalf("got %v\n%s", err, output)
	}
	wantContains(t, output, `"open": "café"`, server.URL+`/releases"`, server.URL+`/inline"`, `"path" comes from outside`, `"company" takes credentials`,
		"needs ${env.TOKEN}", "needs ${pin}", `"`+privateGroup+`:shared:1"`, `excluded_artifacts = ["`+privateGroup+`:absent"]`)
	if entries, _ := os.ReadDir(w.dir); len(entries) != 3 || strings.Contains(output, ":between") {
		t.Errorf("the dry run left %v, and printed\n%s", entries, output)
	}

	// Maven quotes this path in its error.
	writePOM("<scope>system</scope><systemPath>${pin}/${env.TOKEN}</systemPath>")
	if output, err = w.initialize(aot, maven...); err == nil || strings.Contains(output, "canary") {
		t.Errorf("got %v\n%s", err, output)
	}
	wantContains(t, output, "${pin}/${env.TOKEN}", "[maven-failed]")
}
