package classfile

import "iter"

// Texts yields every text of the constant pool: names with slashes, descriptors, signatures and strings.
// There are none after [Class.DropCode].
func (c *Class) Texts() iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range c.pool.slots {
			if c.pool.tagAt(i) == tagUTF8 && !yield(c.pool.at(i).decode()) {
				return
			}
		}
	}
}
