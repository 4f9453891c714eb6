package main

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"
	"go.starlark.net/syntax"
)

// symbol stands for anything that Bazel or another module defines, and for the result of calling
// it. So `attr.bool(doc = "…")` gives the symbol named attr.bool, with that argument.
type symbol struct {
	name      string
	arguments starlark.StringDict
}

var (
	_ starlark.HasAttrs = (*symbol)(nil)
	_ starlark.Callable = (*symbol)(nil)
)

func (s *symbol) String() string        { return s.name }
func (s *symbol) Name() string          { return s.name }
func (*symbol) Type() string            { return "symbol" }
func (*symbol) Freeze()                 {}
func (*symbol) Truth() starlark.Bool    { return true }
func (s *symbol) Hash() (uint32, error) { return starlark.String(s.name).Hash() }
func (*symbol) AttrNames() []string     { return nil }

func (s *symbol) Attr(name string) (starlark.Value, error) {
	return &symbol{name: s.name + "." + name}, nil
}

func (s *symbol) CallInternal(_ *starlark.Thread, _ starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
	call := &symbol{name: s.name, arguments: starlark.StringDict{}}
	for _, pair := range named {
		call.arguments[text(pair[0])] = pair[1]
	}
	return call, nil
}

func text(value starlark.Value) string {
	content, _ := starlark.AsString(value)
	return content
}

// entries returns the content of an argument that is a dict, or nothing.
func (s *symbol) entries(argument string) starlark.StringDict {
	all := starlark.StringDict{}
	if dict, is := s.arguments[argument].(*starlark.Dict); is {
		for key, value := range dict.Entries() {
			all[text(key)] = value
		}
	}
	return all
}

// loader runs the top level of .bzl files, which takes milliseconds where Bazel takes many seconds.
type loader struct {
	root   string
	loaded map[string]starlark.StringDict
}

// load returns the globals of a file, named by its path in the checkout.
func (l *loader) load(file string) (starlark.StringDict, error) {
	if globals, done := l.loaded[file]; done {
		return globals, nil
	}
	builtins := starlark.StringDict{"struct": starlark.NewBuiltin("struct", starlarkstruct.Make)}
	tree, program, err := starlark.SourceProgramOptions(&syntax.FileOptions{}, filepath.Join(l.root, file), nil, func(name string) bool {
		if !starlark.Universe.Has(name) && !builtins.Has(name) {
			builtins[name] = &symbol{name: name}
		}
		return builtins.Has(name)
	})
	if err != nil {
		return nil, err
	}
	thread := &starlark.Thread{Load: func(_ *starlark.Thread, label string) (starlark.StringDict, error) {
		if strings.HasPrefix(label, "@") {
			return foreignSymbols(tree), nil
		}
		pkg, name, _ := strings.Cut(label, ":")
		if pkg == "" {
			pkg = path.Dir(file)
		}
		return l.load(path.Join(strings.TrimPrefix(pkg, "//"), name))
	}}
	globals, err := program.Init(thread, builtins)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	l.loaded[file] = globals
	return globals, nil
}

// foreignSymbols has whatever a file loads.
func foreignSymbols(tree *syntax.File) starlark.StringDict {
	symbols := starlark.StringDict{}
	for _, statement := range tree.Stmts {
		if load, is := statement.(*syntax.LoadStmt); is {
			for _, name := range load.From {
				symbols[name.Name] = &symbol{name: name.Name}
			}
		}
	}
	return symbols
}
