package access

import (
	"strings"

	"github.com/rules-aot/rules_aot/pkg/classfile"
)

// findMentions returns the types that the user's classes name, but for a class and those nested in it
// naming that class. An array counts as having one dimension.
func (c *classes) findMentions() map[string]bool {
	mentioned := map[string]bool{}
	c.eachOwn(func(class *classfile.Class) {
		add := func(internal, suffix string) {
			name := strings.ReplaceAll(internal, "/", ".")
			if suffix != "" || name != class.Name && !strings.HasPrefix(class.Name, name+"$") {
				mentioned[name+suffix] = true
			}
		}
		for text := range class.Texts() {
			if !strings.Contains(text, ";") {
				add(text, "")
				continue
			}
			for part := range strings.FieldsFuncSeq(text, func(char rune) bool { return char == ';' || char == '<' || char == ':' }) {
				if before, name, found := strings.Cut(part, "L"); found {
					if add(name, ""); strings.HasSuffix(before, "[") {
						add(name, "[]")
					}
				}
			}
		}
	})
	return mentioned
}

// findCreatedArrays returns the element types of the arrays that the user's code creates.
func (c *classes) findCreatedArrays() map[string]bool {
	elements := map[string]bool{}
	c.eachOwn(func(class *classfile.Class) {
		for _, method := range class.Methods {
			if code, _ := class.Decode(method); code != nil {
				for _, instruction := range code.Instructions {
					if t, _ := instruction.Constant.(classfile.Type); instruction.Op == classfile.ANewArray {
						elements[t.Name] = true
					}
				}
			}
		}
	})
	return elements
}

// eachOwn parses the user's classes anew, since decoding changes a class and they may be many.
func (c *classes) eachOwn(visit func(*classfile.Class)) {
	for _, entry := range c.path.Entries() {
		if !entry.Own {
			continue
		}
		for _, name := range entry.Classes("") {
			file, _ := c.path.FindClass(name)
			if file.Entry != entry {
				continue
			}
			if class, err := file.Parse(); err == nil {
				visit(class)
			}
		}
	}
}
