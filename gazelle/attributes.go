package gazelle

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bazelbuild/bazel-gazelle/rule"
	bzl "github.com/bazelbuild/buildtools/build"
)

// values returns the strings that a list attribute may hold, and whether they are known to be all.
func (p *buildPackage) values(r *rule.Rule, attribute string) ([]string, bool) {
	return p.evaluate(r.Attr(attribute), map[string]bool{})
}

// evaluate knows lists, +, glob, select and the BUILD file's variables. open are the variables
// that are being evaluated.
func (p *buildPackage) evaluate(expr bzl.Expr, open map[string]bool) (values []string, complete bool) {
	var parts []bzl.Expr
	switch expr := expr.(type) {
	case nil:
	case *bzl.StringExpr:
		return []string{expr.Value}, true
	case *bzl.ListExpr:
		parts = expr.List
	case *bzl.BinaryExpr:
		if expr.Op != "+" || isString(expr.X) || isString(expr.Y) {
			return nil, false
		}
		parts = []bzl.Expr{expr.X, expr.Y}
	case *bzl.Ident:
		value := p.variable(expr.Name)
		if value == nil || open[expr.Name] {
			return nil, false
		}
		open[expr.Name] = true
		defer delete(open, expr.Name)
		parts = []bzl.Expr{value}
	case *bzl.CallExpr:
		call := bzl.NewRule(expr)
		if call.Kind() == "glob" {
			return p.glob(expr, open)
		}
		branches, isDict := argument(expr, 0, "x").(*bzl.DictExpr)
		if call.Kind() != "select" || !isDict {
			return nil, false
		}
		for _, branch := range branches.List {
			parts = append(parts, branch.Value)
		}
	default:
		return nil, false
	}
	complete = true
	for _, part := range parts {
		more, known := p.evaluate(part, open)
		values, complete = append(values, more...), complete && known
	}
	return values, complete
}

func isString(expr bzl.Expr) bool {
	_, is := expr.(*bzl.StringExpr)
	return is
}

func (p *buildPackage) variable(name string) (value bzl.Expr) {
	if p.File == nil {
		return nil
	}
	for _, statement := range p.File.File.Stmt {
		if assignment, is := statement.(*bzl.AssignExpr); is && bzl.FormatString(assignment.LHS) == name {
			if assignment.Op != "=" {
				return nil
			}
			value = assignment.RHS
		}
	}
	return value
}

func argument(call *bzl.CallExpr, position int, name string) bzl.Expr {
	if position < len(call.List) {
		if _, isNamed := call.List[position].(*bzl.AssignExpr); !isNamed {
			return call.List[position]
		}
	}
	return bzl.NewRule(call).Attr(name)
}

func (p *buildPackage) glob(call *bzl.CallExpr, open map[string]bool) (files []string, complete bool) {
	includes, knowsIncludes := p.evaluate(argument(call, 0, "include"), open)
	excludes, knowsExcludes := p.evaluate(argument(call, 1, "exclude"), open)
	excluded := globPattern(excludes...)
	for _, include := range includes {
		// Only the files that start as the pattern does, since a package may hold many libraries.
		start, _, _ := strings.Cut(include, "*")
		first, _ := slices.BinarySearch(p.files, start)
		included := globPattern(include)
		for _, file := range p.files[first:] {
			if !strings.HasPrefix(file, start) {
				break
			}
			if included.MatchString(file) && !excluded.MatchString(file) {
				files = append(files, file)
			}
		}
	}
	return files, knowsIncludes && knowsExcludes
}

var wildcards = strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`)

func globPattern(patterns ...string) *regexp.Regexp {
	var choices []string
	for _, pattern := range patterns {
		choices = append(choices, wildcards.Replace(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "*"))))
	}
	return regexp.MustCompile("^(" + strings.Join(choices, "|") + ")$")
}

// kept reports whether "# keep" guards an attribute, or its whole rule.
func kept(r *rule.Rule, attribute string) bool {
	comments := r.AttrComments(attribute)
	return r.ShouldKeep() || comments != nil && (rule.ShouldKeep(&bzl.CommentBlock{Comments: *comments}) || rule.ShouldKeep(r.Attr(attribute)))
}

// literalList returns the list that an attribute spells out, alone or as a term of a sum.
func literalList(expr bzl.Expr) *bzl.ListExpr {
	if sum, is := expr.(*bzl.BinaryExpr); is && sum.Op == "+" {
		if list := literalList(sum.X); list != nil {
			return list
		}
		return literalList(sum.Y)
	}
	list, _ := expr.(*bzl.ListExpr)
	return list
}

// addLabels adds to an attribute the labels that it lacks. It leaves alone one that it cannot read
// whole, since Bazel refuses a label that is there twice.
func (p *buildPackage) addLabels(r *rule.Rule, attribute string, labels []string) {
	present, complete := p.values(r, attribute)
	if !complete || kept(r, attribute) {
		return
	}
	seen := map[string]bool{}
	for _, text := range present {
		seen[p.absolute(text).String()] = true
	}
	var missing []bzl.Expr
	for _, text := range labels {
		if !seen[p.absolute(text).String()] {
			missing = append(missing, &bzl.StringExpr{Value: text})
		}
	}
	if len(missing) == 0 {
		return
	}
	expr := r.Attr(attribute)
	if list := literalList(expr); list != nil {
		list.List = append(list.List, missing...)
	} else if expr != nil {
		expr = &bzl.BinaryExpr{X: expr, Op: "+", Y: &bzl.ListExpr{List: missing}}
	} else {
		expr = &bzl.ListExpr{List: missing}
	}
	r.SetAttr(attribute, expr)
}

// removeLabels takes labels out of an attribute, and reports whether there were any.
func removeLabels(r *rule.Rule, attribute string, stale func(label string) bool) bool {
	list := literalList(r.Attr(attribute))
	if list == nil || kept(r, attribute) {
		return false
	}
	before := len(list.List)
	list.List = slices.DeleteFunc(list.List, func(item bzl.Expr) bool {
		text, is := item.(*bzl.StringExpr)
		return is && !rule.ShouldKeep(item) && stale(text.Value)
	})
	if len(list.List) == 0 && before > 0 && r.Attr(attribute) == bzl.Expr(list) {
		r.DelAttr(attribute)
	}
	return len(list.List) < before
}

// hasOnly reports whether a rule has no attribute but its name and the given ones.
func hasOnly(r *rule.Rule, attributes ...string) bool {
	return !slices.ContainsFunc(r.AttrKeys(), func(key string) bool { return key != "name" && !slices.Contains(attributes, key) })
}

// isSet reports whether a Boolean attribute is spelled out as the given value.
func isSet(r *rule.Rule, attribute string, value bool) bool {
	spellings := map[string]bool{"True": true, "1": true, "False": false, "0": false}
	if r.Attr(attribute) == nil {
		return false
	}
	written, known := spellings[bzl.FormatString(r.Attr(attribute))]
	return known && written == value
}
