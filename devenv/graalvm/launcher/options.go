package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// An argList is what is left of one list of arguments.
type argList struct {
	rest   []string
	origin string
}

func (a *argList) next() string {
	arg := a.rest[0]
	a.rest = a.rest[1:]
	return arg
}

// valueOf takes the argument that follows an option.
func (a *argList) valueOf(option string) (string, error) {
	if len(a.rest) == 0 {
		return "", fmt.Errorf("%s lacks a value", option)
	}
	return a.next(), nil
}

// takeLauncherOptions handles the options that hold wherever they stand, and returns the others.
func (r *request) takeLauncherOptions(args []string, origin string) ([]string, error) {
	var others []string
	for list := (&argList{rest: args}); len(list.rest) > 0; {
		var err error
		arg := list.next()
		switch arg {
		case "--help", "--help-extra":
			err = infoRequest(usage)
		case "--version":
			err = infoRequest(r.home.version())
		case "--verbose":
			r.verbose = true
		case "--dry-run":
			r.dryRun = true
		case "--exclude-config":
			err = r.takeExclusion(list)
		case "--expert-options":
			r.helpArgs = []string{"-H:PrintFlags=User", "-R:PrintFlags=User"}
		case "--expert-options-all":
			r.helpArgs = []string{"-H:PrintFlags=", "-R:PrintFlags="}
		default:
			if !hasAnyPrefix(arg, "--bundle", "--configurations-path", "--debug-attach", "--expert-options-detail", "--server-", "--verbose-server") {
				others = append(others, arg)
				continue
			}
			err = unsupported(arg)
		}
		if origin != originUser {
			return nil, fmt.Errorf("%s is allowed only on the command line", arg)
		}
		if err != nil {
			return nil, err
		}
	}
	return others, nil
}

func (r *request) takeOption(list *argList) error {
	arg := list.next()
	if translated, err := r.translate(arg, list); err != nil {
		return err
	} else if translated != "" {
		return r.addBuilderArg(translated, list.origin+apiSuffix)
	}
	if taken, err := r.takeJavaOption(arg, list); taken {
		return err
	}
	switch {
	case slices.Contains([]string{"-p", "--module-path", "-m", "--module", "--diagnostics-mode"}, arg),
		hasAnyPrefix(arg, "--macro:", "--language:", "--tool:", "-V"):
		return unsupported(arg)
	case hasAnyPrefix(arg, "-H:", "-R:"):
		if err := r.checkBuilderOption(arg); err != nil {
			return err
		}
		return r.addBuilderArg(arg, list.origin)
	case arg == "-J":
		return errors.New("-J lacks a JVM argument, which must follow without a space")
	case strings.HasPrefix(arg, "-J"):
		r.userJVM = append(r.userJVM, arg[len("-J"):])
	case strings.HasPrefix(arg, "-D"), arg == "--enable-preview":
		r.userJVM = append(r.userJVM, arg)
	case strings.HasPrefix(arg, "-E"):
		r.passVariable(arg[len("-E"):])
	case arg == "--no-server":
		r.warn("%s has no effect", arg)
	case list.origin != originUser:
		return fmt.Errorf("the word %q in Args is not an option", arg)
	default:
		r.operands = append(r.operands, operand{arg, len(r.builderArgs)})
	}
	return nil
}

// takeJavaOption handles the options with a value that native-image shares with the java command.
func (r *request) takeJavaOption(arg string, list *argList) (taken bool, err error) {
	name, value, attached := strings.Cut(arg, "=")
	var use func(string) error
	switch name {
	case "-cp", "-classpath", "--class-path":
		use = r.addClassPath
	case "-jar":
		use = r.addMainJar
	case "--add-modules":
		use = r.addModules.addList
	case "--limit-modules":
		use = r.limitModules.addList
	}
	switch {
	case use == nil, attached && !strings.HasPrefix(name, "--"):
		return false, nil
	case attached && value == "":
		return true, fmt.Errorf("%s lacks a value", name)
	case !attached:
		if value, err = list.valueOf(name); err != nil {
			return true, err
		}
	}
	return true, use(value)
}

func (s *orderedSet) addList(list string) error {
	for item := range strings.SplitSeq(list, ",") {
		s.add(item)
	}
	return nil
}

// passVariable takes KEY=VALUE, or a KEY of the launcher's own environment.
func (r *request) passVariable(setting string) {
	key, value, defined := strings.Cut(setting, "=")
	if !defined {
		value, defined = r.env[key]
	}
	if defined {
		r.passedEnv[key] = value
		return
	}
	delete(r.passedEnv, key)
	r.warn("-E%s names no variable of the environment", key)
}

// translate returns the builder argument that an API option stands for, or "" for any other word.
func (r *request) translate(arg string, list *argList) (string, error) {
	for _, option := range r.home.APIOptions {
		for _, name := range option.Names {
			translated, err := option.translate(name, arg, list)
			if translated != "" && option.Deprecated {
				r.warn("%s is deprecated", name)
			}
			if translated != "" || err != nil {
				return translated, err
			}
		}
	}
	return "", nil
}

func (o apiOption) translate(name, arg string, list *argList) (string, error) {
	if arg == name && o.Bare != "" {
		return o.Bare, nil
	}
	for _, separator := range o.Separators {
		value, matches := strings.CutPrefix(arg, name+separator)
		if arg == name && separator == " " {
			var err error
			if value, err = list.valueOf(name); err != nil {
				return "", err
			}
		} else if !matches {
			continue
		}
		if o.Translation == "" {
			return "", fmt.Errorf("%s takes no value", name)
		}
		if o.ItemFormat != "" {
			items := splitLikeJava(value, comma)
			for i, item := range items {
				items[i] = fmt.Sprintf(o.ItemFormat, item)
			}
			value = strings.Join(items, ",")
		}
		return o.Translation + value, nil
	}
	return "", nil
}

// checkBuilderOption checks a -H: argument's name and form, and keeps track of unlocking.
func (r *request) checkBuilderOption(arg string) error {
	key, hosted := strings.CutPrefix(arg, "-H:")
	switch {
	case !hosted:
		return nil
	case arg == unlock:
		r.unlockDepth++
		return nil
	case arg == relock:
		r.unlockDepth--
		return nil
	}
	name := key[:indexAnyOrEnd(key, "=@")]
	signed := hasAnyPrefix(name, "+", "-")
	if signed {
		name = name[1:]
	}
	option, known := r.options[name]
	switch {
	case !known:
		return fmt.Errorf("%s is not an option of this builder; --expert-options-all lists them", arg)
	case option.Boolean && !signed:
		return fmt.Errorf("%s is a switch: write -H:+%s or -H:-%[2]s", arg, name)
	case !option.Boolean && signed:
		return fmt.Errorf("%s needs a value: write -H:%s=VALUE", arg, name)
	case !option.Stable && r.unlockDepth == 0:
		r.lockedOptions = append(r.lockedOptions, arg)
	}
	return nil
}
