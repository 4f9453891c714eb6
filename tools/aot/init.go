package main

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rules-aot/rules_aot/internal/cli"
	"github.com/rules-aot/rules_aot/pkg/migrate"
)

func newInitCommand() *cobra.Command {
	var (
		request       migrate.Request
		rules         string
		force, dryRun bool
		output        format
	)
	cmd := &cobra.Command{
		Use:   "init [DIR] [-- MAVEN_ARGUMENT...]",
		Short: "Write the Bazel files for a Maven project",
		Long: `Write the Bazel files for a Maven project: MODULE.bazel, .bazelrc and a BUILD.bazel for each module.
It asks Maven for the effective model, overwrites nothing unasked, and lists what it could not carry over.
Credentials, and values from the environment or from Maven's settings, stay out of the files.`,
		Example: `  aot init
  aot init --dry-run shop
  aot init --rules ../rules_aot -- -Pprod --settings ci/settings.xml`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			args, request.MavenArgs = splitAtDash(cmd, args)
			if len(args) > 1 {
				return cli.UsageErrorf("init takes one directory; Maven's arguments go after --")
			}
			request.Dir = cmp.Or(strings.Join(args, ""), ".")
			if filepath.Base(request.Dir) == "pom.xml" {
				request.Dir = filepath.Dir(request.Dir)
			}
			if request.Rules, err = findRules(rules, request.Dir); err != nil {
				return err
			}
			result, err := migrate.Plan(cmd.Context(), request)
			if err == nil && !dryRun {
				err = result.Write(force)
			}
			if err != nil {
				return err
			}
			if output.isJSON() {
				return printJSON(cmd.OutOrStdout(), result)
			}
			printMigration(cmd, result, dryRun)
			return nil
		},
	}
	cmd.Flags().StringVar(&request.Maven, "mvn", "", "Maven's `program` (default mvn on the PATH, then the project's mvnw)")
	cmd.Flags().StringVar(&rules, "rules", "", "the `source` of rules_aot: a directory, GIT_URL#COMMIT, an archive's URL or a version (default the source of this command)")
	cmd.Flags().BoolVar(&force, "force", false, "overwrite files that exist")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the files, and write none")
	output.register(cmd)
	return cmd
}

var (
	releaseVersion = regexp.MustCompile(`^v?(\d+\.\d+\.\d+(-rc\.?\d+)?)$`)
	archiveURL     = regexp.MustCompile(`^\w+://.*\.(tar\.gz|tgz|zip)$`)
	gitCommit      = regexp.MustCompile(`^(.+)#([0-9a-f]{7,64})$`)
)

func isRulesModule(dir string) bool {
	return exists(filepath.Join(dir, "rules", "defs.bzl"))
}

func findRules(source, project string) (migrate.Rules, error) {
	if source == "" {
		// go build and go install leave the source where the compiler saw it.
		if _, file, _, _ := runtime.Caller(0); filepath.IsAbs(file) && isRulesModule(filepath.Join(file, "../../..")) {
			return migrate.Rules{Path: filepath.Join(file, "../../..")}, nil
		}
		if source = toolVersion(); !releaseVersion.MatchString(source) {
			return migrate.Rules{}, cli.UsageErrorf("this aot does not know where its rules are; pass --rules")
		}
	}
	switch commit := gitCommit.FindStringSubmatch(source); {
	case isRulesModule(source) && filepath.IsAbs(source):
		return migrate.Rules{Path: source}, nil
	case isRulesModule(source): // Bazel takes the path from the project.
		wd, err := os.Getwd()
		if err != nil {
			return migrate.Rules{}, err
		}
		if !filepath.IsAbs(project) {
			project = filepath.Join(wd, project)
		}
		path, err := filepath.Rel(project, filepath.Join(wd, source))
		return migrate.Rules{Path: path}, err
	case commit != nil:
		return migrate.Rules{Remote: commit[1], Commit: commit[2]}, nil
	case archiveURL.MatchString(source):
		return migrate.Rules{Archive: source}, nil
	case releaseVersion.MatchString(source):
		return migrate.Rules{Version: strings.TrimPrefix(source, "v")}, nil
	}
	return migrate.Rules{}, cli.UsageErrorf("--rules takes a checkout of rules_aot, GIT_URL#COMMIT, the URL of a release archive or a version")
}

func printMigration(cmd *cobra.Command, result *migrate.Result, dryRun bool) {
	if result.Profile != "" {
		cmd.PrintErrf("Read with the Maven profile %q, which has native-maven-plugin.\n", result.Profile)
	}
	for _, file := range result.Files {
		if dryRun {
			cmd.Printf("==> %s <==\n%s\n", file.Path, file.Content)
		} else {
			cmd.Println("wrote", file.Path)
		}
	}
	printWarnings(cmd, result.Omissions)
	if dryRun {
		return
	}
	cmd.Println("\nNext:")
	if result.HasTests {
		cmd.Println("  bazel test //... --build_tests_only")
	} else if len(result.Images) == 0 {
		cmd.Println("  bazel build //...")
	}
	for _, image := range result.Images {
		name := image
		if !strings.Contains(image, ":") {
			name += ":" + filepath.Base(image)
		}
		cmd.Printf("  bazel run %s.jvm    # on a JVM, in seconds\n  bazel run -c opt %s\n", name, image)
	}
}
