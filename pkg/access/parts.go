package access

import (
	"slices"
	"strings"
)

var (
	basicCharsets = []string{"US-ASCII", "ISO-8859-1", "UTF-8", "UTF-16", "UTF-16BE", "UTF-16LE"}
	basicLocales  = []string{"en-US"}
)

// parts is what the builder's arguments add to an image, or take from it.
type parts struct {
	allCharsets, allLocales             bool
	locales, protocols                  []string
	excludedServices, excludedProviders []string
}

func (p *parts) add(argument string) {
	option, list, _ := strings.Cut(argument, "=")
	values := strings.FieldsFunc(list, func(char rune) bool { return char == ',' })
	switch option {
	case "-H:+AddAllCharsets":
		p.allCharsets = true
	case "-H:+IncludeAllLocales":
		p.allLocales = true
	case "-H:IncludeLocales":
		p.locales = append(p.locales, values...)
	case "--enable-url-protocols", "-H:EnableURLProtocols":
		p.protocols = append(p.protocols, values...)
	case "-H:ServiceLoaderFeatureExcludeServices":
		p.excludedServices = append(p.excludedServices, values...)
	case "-H:ServiceLoaderFeatureExcludeServiceProviders":
		p.excludedProviders = append(p.excludedProviders, values...)
	case "--enable-http", "--enable-https":
		p.protocols = append(p.protocols, strings.TrimPrefix(option, "--enable-"))
	}
}

func (p *parts) include(a Access) bool {
	switch a.Kind {
	case Charset:
		return p.allCharsets || slices.Contains(basicCharsets, a.Name)
	case URLProtocol:
		return slices.Contains(p.protocols, a.Name) || a.Name == "file" || a.Name == "resource"
	default:
		// A language's data serves its regions, most of which have none of their own.
		return p.hasTranslation(a.Name) || slices.ContainsFunc(p.locales, func(tag string) bool { return fallBackOn([]string{a.Name}, tag) })
	}
}

func (p *parts) hasTranslation(locale string) bool {
	return p.allLocales || fallBackOn(basicLocales, locale) || fallBackOn(p.locales, locale)
}

// fallBackOn reports whether one of the locales is the wanted one, or a special case of it.
func fallBackOn(locales []string, wanted string) bool {
	asTag := func(locale string) string { return strings.ReplaceAll(locale, "_", "-") + "-" }
	return slices.ContainsFunc(locales, func(locale string) bool { return wanted == "" || strings.HasPrefix(asTag(locale), asTag(wanted)) })
}
