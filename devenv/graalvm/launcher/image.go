package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"
)

// onlyLists reports whether the builder is to print a list in place of building.
func (r *request) onlyLists() bool {
	march, _ := r.lastValue("MicroArchitecture")
	return r.helpArgs != nil || march == "list" || r.mentions("-H:+ListModules")
}

// nameImage settles the main class and the image's name. An operand competes with the option that
// says the same, and the later one wins.
func (r *request) nameImage() error {
	operands := r.operands
	mainClass, classIndex := r.lastValue("Class")
	_, nameIndex := r.lastValue("Name")
	if !r.fromJar {
		if len(operands) > 0 {
			if operands[0].position > classIndex {
				mainClass = operands[0].text
				r.builderArgs = append(r.builderArgs, "-H:Class@explicit main-class="+mainClass)
			}
			operands = operands[1:]
		} else if mainClass == "" && !r.mentions("-H:+SharedLibrary") {
			return errors.New("no main class is given")
		}
	}
	if first, _ := utf8.DecodeRuneInString(mainClass); mainClass != "" && !unicode.In(first, unicode.L, unicode.Nl, unicode.Sc, unicode.Pc) {
		return fmt.Errorf("%s is neither an option nor the name of a class", mainClass)
	}
	switch {
	case len(operands) > 1:
		return fmt.Errorf("%s is not an option, and the main class and the image's name are already given", operands[1].text)
	case len(operands) == 1 && operands[0].position > nameIndex:
		if strings.HasPrefix(operands[0].text, "-") {
			r.warn("%s is not an option, so it names the image", operands[0].text)
		}
		r.builderArgs = append(r.builderArgs, "-H:Name@explicit image name="+operands[0].text)
	case nameIndex < 0 && mainClass == "":
		return errors.New("the image has no name; give one with -o")
	case nameIndex < 0:
		r.builderArgs = append(r.builderArgs, "-H:Name@main-class lower case as image name="+strings.ToLower(mainClass))
	}
	return r.moveDirectoryOutOfName()
}

// moveDirectoryOutOfName turns -o dir/name into the builder's Path and Name.
func (r *request) moveDirectoryOutOfName() error {
	value, nameIndex := r.lastValue("Name")
	dir, name := filepath.Split(tidy(value))
	if dir == "" {
		return nil
	}
	base, pathIndex := r.lastValue("Path")
	dir = resolve(base, dir)
	if !isDir(resolve(r.workDir, dir)) {
		return fmt.Errorf("the image's directory %s does not exist", dir)
	}
	r.setValue(nameIndex, name)
	r.setValue(pathIndex, dir)
	return nil
}

func (r *request) setValue(index int, value string) {
	key, _, _ := strings.Cut(r.builderArgs[index], "=")
	r.builderArgs[index] = key + "=" + value
}
