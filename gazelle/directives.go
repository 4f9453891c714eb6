package gazelle

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"log"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/config"
	"github.com/bazelbuild/bazel-gazelle/label"
	"github.com/bazelbuild/bazel-gazelle/rule"
)

const (
	defaultImageName = "{name}_native"
	// javaLanguage is the key of rules_jvm's extension in a configuration.
	javaLanguage = "java"
)

// settings are the directives in force in a directory.
type settings struct {
	images, hints bool
	imageName     string
	excludedMains []string
	config        label.Label
	tags          []string
}

func settingsOf(c *config.Config) settings { return c.Exts[languageName].(settings) }

// A directive changes the settings from the directory pkg down. An empty value restores the default.
type directive func(s *settings, value, pkg string) error

var directives = map[string]directive{
	"aot_generate_images": func(s *settings, value, _ string) error { return setSwitch(&s.images, value) },
	"aot_generate_hints":  func(s *settings, value, _ string) error { return setSwitch(&s.hints, value) },
	"aot_image_name":      (*settings).setImageName,
	"aot_exclude_main":    (*settings).excludeMain,
	"aot_config":          (*settings).setConfig,
	"aot_tags":            (*settings).setTags,
}

func (*extension) KnownDirectives() []string { return slices.Sorted(maps.Keys(directives)) }

func (e *extension) CheckFlags(_ *flag.FlagSet, c *config.Config) error {
	_, e.javaIsEarlier = c.Exts[javaLanguage]
	c.Exts[languageName] = settings{images: true, hints: true}
	return nil
}

func (e *extension) Configure(c *config.Config, rel string, f *rule.File) {
	if _, hasJava := c.Exts[javaLanguage]; hasJava && !e.javaIsEarlier {
		log.Fatal(`in the languages of gazelle_binary, put "@rules_aot//gazelle" after the Java extension, whose rules it reads`)
	}
	if f == nil {
		return
	}
	s := settingsOf(c)
	for _, d := range f.Directives {
		if apply, ours := directives[d.Key]; ours {
			if err := apply(&s, d.Value, rel); err != nil {
				log.Fatalf("%s: gazelle:%s %s: %v", f.Path, d.Key, d.Value, err)
			}
		}
	}
	c.Exts[languageName] = s
}

func setSwitch(on *bool, value string) (err error) {
	if value == "" {
		*on = true
	} else if *on, err = strconv.ParseBool(value); err != nil {
		return errors.New("write true or false")
	}
	return nil
}

func (s *settings) setImageName(value, _ string) error {
	s.imageName = value
	if sample := s.nameImage("name", "dir"); strings.ContainsAny(sample, "{}:/\\ \t") {
		return errors.New("write a target's name, in which {name} and {dirname} are replaced")
	}
	return nil
}

func (s *settings) nameImage(name, dirname string) string {
	return strings.NewReplacer("{name}", name, "{dirname}", dirname).Replace(cmp.Or(s.imageName, defaultImageName))
}

func (s *settings) excludeMain(value, _ string) error {
	if value == "" {
		s.excludedMains = nil
	}
	for _, pattern := range words(value) {
		if _, err := path.Match(pattern, ""); err != nil || strings.Contains(pattern, "/") {
			return errors.New("write class names, in which * stands for any text, such as com.example.tools.*")
		}
		s.excludedMains = append(slices.Clip(s.excludedMains), sourceName(pattern))
	}
	return nil
}

func (s *settings) excludes(class string) bool {
	return slices.ContainsFunc(s.excludedMains, func(pattern string) bool {
		matches, _ := path.Match(pattern, sourceName(class))
		return matches
	})
}

func (s *settings) setConfig(value, pkg string) error {
	s.config = label.NoLabel
	if value == "" {
		return nil
	}
	parsed, err := label.Parse(value)
	if err != nil || len(words(value)) > 1 {
		return fmt.Errorf("write the label of a native_config, such as //%s:config", pkg)
	}
	s.config = parsed.Abs("", pkg)
	return nil
}

func (s *settings) setTags(value, _ string) error {
	s.tags = words(value)
	return nil
}

func words(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }
