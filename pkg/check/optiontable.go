package check

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
)

//go:embed options.txt
var optionsText string

// The forms in which an option can be written, as options.txt has them.
const (
	bare        = "b"
	afterEquals = "="
	afterColon  = ":"
	inNextWord  = "n"
	plusMinus   = "+"
	notAnOption = "."
)

// tabledReleases are those that options.txt has a column for.
var tabledReleases = []int{21, 25}

// optionTable maps an option's name to the forms that it takes. -R: options are listed as -H: ones.
type optionTable map[string]string

func readOptionTable(release int) optionTable {
	table, column := optionTable{}, slices.Index(tabledReleases, release)
	for line := range strings.Lines(optionsText) {
		if fields := strings.Fields(line); column >= 0 && fields[0] != "#" && fields[1+column] != notAnOption {
			table[fields[0]] = fields[1+column]
		}
	}
	return table
}

func (t optionTable) names() []string { return slices.Collect(maps.Keys(t)) }

// splitOption returns the name of the option that word is, the form that it has, and its value.
func splitOption(word string) (name, form, value string) {
	if strings.HasPrefix(word, "-H:") || strings.HasPrefix(word, "-R:") {
		rest, value, valued := strings.Cut(word[len("-H:"):], "=")
		rest, _, _ = strings.Cut(rest, "@")
		name, signed := strings.CutPrefix(rest, "+")
		if !signed {
			name, signed = strings.CutPrefix(rest, "-")
		}
		switch {
		case signed && !valued:
			return "-H:" + name, plusMinus, ""
		case valued && !signed:
			return "-H:" + name, afterEquals, value
		}
		return "-H:" + name, bare, value
	}
	if cut := strings.IndexAny(word, afterEquals+afterColon); cut >= 0 {
		return word[:cut], word[cut : cut+1], word[cut+1:]
	}
	return word, bare, ""
}

// spell shows how an option that takes forms is written.
func spell(name, forms string) string {
	var spellings []string
	for _, form := range forms {
		spellings = append(spellings, map[string]string{
			bare:        name,
			afterEquals: name + "=VALUE",
			afterColon:  name + ":VALUE",
			inNextWord:  name + " VALUE",
			plusMinus:   strings.Replace(name, ":", ":+", 1) + " or " + strings.Replace(name, ":", ":-", 1),
		}[string(form)])
	}
	return strings.Join(spellings, " or ")
}
