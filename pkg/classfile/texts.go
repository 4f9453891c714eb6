package classfile

import "iter"

// Texts yields every text of the constant pool: names with slashes, descriptors, signatures and strings.
// There are none after [Class.DropCode].
func (c *Class) Texts() iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range c.pool {
			if c.pool[i].tag == tagUTF8 && !yield(decodeText(c.pool[i].content)) {
				return
			}
		}
	}
}
