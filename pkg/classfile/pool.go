package classfile

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

const (
	tagUTF8    = 1
	tagInteger = 3
	tagFloat   = 4
	tagLong    = 5
	tagDouble  = 6
	tagClass   = 7
	tagString  = 8

	tagField           = 9
	tagMethod          = 10
	tagInterfaceMethod = 11
	tagNameAndType     = 12
	tagHandle          = 15
	tagMethodType      = 16
	tagDynamic         = 17
	tagInvokeDynamic   = 18
)

// constantSizes has the size after the tag of each kind of constant but text.
var constantSizes = [...]int64{3: 4, 4: 4, 5: 8, 6: 8, 7: 2, 8: 2, 9: 4, 10: 4, 11: 4, 12: 4, 15: 3, 16: 2, 17: 4, 18: 4, 19: 2, 20: 2}

// pool is a class's constants. It would be most of a class's memory, and of the collector's work,
// if each constant had pointers of its own.
type pool struct {
	// file is the class file, from the pool on.
	file  []byte
	slots []slot
	// texts keeps the string of each text or class, so that many uses of one cost no more than one.
	texts []string
	// values does the same for what instructions refer to.
	values []any
}

type slot struct {
	// start is where the constant follows its tag in the file, or 0 if there is none.
	start uint32
	// text and value are indexes of the pool's texts and values, for the kinds that have them.
	text, value uint16
}

type constant struct {
	slot
	content []byte
}

// tagAt returns 0 if there is no such constant.
func (p *pool) tagAt(index int) byte {
	if index >= len(p.slots) || p.slots[index].start == 0 {
		return 0
	}
	return p.file[p.slots[index].start-1]
}

func (p *pool) at(index int) constant {
	return constant{p.slots[index], p.file[p.slots[index].start:]}
}

// first and second return the indexes that a constant consists of.
func (c constant) first() int  { return int(binary.BigEndian.Uint16(c.content)) }
func (c constant) second() int { return int(binary.BigEndian.Uint16(c.content[2:])) }

// decode is for a text, which starts with its length.
func (c constant) decode() string { return decodeText(c.content[2:][:c.first()]) }

// reader yields zeros after its first error, so that callers need to check only once.
type reader struct {
	*pool
	rest        []byte
	bootstraps  []bootstrap
	descriptors map[int]Type
	depth       int
	err         error
}

func (r *reader) fail(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("%w: %s", ErrMalformed, fmt.Sprintf(format, args...))
	}
}

// take returns the next n bytes, or eight zeros if there are not that many.
func (r *reader) take(n int64) []byte {
	if n > int64(len(r.rest)) {
		r.fail("it ends too early")
	}
	if r.err != nil {
		return make([]byte, 8)
	}
	taken := r.rest[:n:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) u1() byte   { return r.take(1)[0] }
func (r *reader) u2() int    { return int(binary.BigEndian.Uint16(r.take(2))) }
func (r *reader) u4() uint32 { return binary.BigEndian.Uint32(r.take(4)) }

func (r *reader) readPool() {
	r.slots = make([]slot, r.u2())
	r.file = r.rest
	var texts, values uint16
	for i := 1; i < len(r.slots) && r.err == nil; i++ {
		tag := r.u1()
		s := slot{start: uint32(len(r.file) - len(r.rest))}
		switch {
		case tag == tagUTF8:
			r.take(int64(r.u2()))
		case int(tag) < len(constantSizes) && constantSizes[tag] > 0:
			r.take(constantSizes[tag])
		default:
			r.fail("constant %d is of the unknown kind %d", i, tag)
		}
		if tag == tagUTF8 || tag == tagClass {
			s.text, texts = texts, texts+1
		}
		if tag != tagUTF8 {
			s.value, values = values, values+1
		}
		if r.err == nil {
			r.slots[i] = s
		}
		if tag == tagLong || tag == tagDouble {
			i++ // These fill two slots.
		}
	}
	r.texts, r.values = make([]string, texts), make([]any, values)
}

func (r *reader) constantAt(index int, tag byte) constant {
	if r.tagAt(index) != tag {
		r.fail("constant %d is missing or of the wrong kind", index)
		return constant{content: make([]byte, 4)}
	}
	return r.at(index)
}

func (r *reader) utf8() string  { return r.utf8At(r.u2()) }
func (r *reader) class() string { return r.classAt(r.u2()) }

func (r *reader) utf8At(index int) string {
	c := r.constantAt(index, tagUTF8)
	if r.err != nil {
		return ""
	}
	if r.texts[c.text] == "" {
		r.texts[c.text] = c.decode()
	}
	return r.texts[c.text]
}

func (r *reader) classAt(index int) string {
	c := r.constantAt(index, tagClass)
	if r.err != nil {
		return ""
	}
	if r.texts[c.text] == "" {
		r.texts[c.text] = strings.ReplaceAll(r.textOf(c), "/", ".")
	}
	return r.texts[c.text]
}

func (r *reader) textOf(c constant) string { return r.utf8At(c.first()) }

func (r *reader) descriptor() Type {
	index := r.u2()
	t, known := r.descriptors[index]
	if !known {
		var err error
		if t, err = ParseType(r.utf8At(index)); err != nil && r.err == nil {
			r.err = err
		}
		if r.descriptors == nil {
			r.descriptors = map[int]Type{}
		}
		r.descriptors[index] = t
	}
	return t
}

func (r *reader) constantValue() any { return r.constantValueAt(r.u2()) }

func (r *reader) constantValueAt(index int) any {
	switch r.tagAt(index) {
	case tagInteger:
		return int32(binary.BigEndian.Uint32(r.at(index).content))
	case tagLong:
		return int64(binary.BigEndian.Uint64(r.at(index).content))
	case tagFloat:
		return math.Float32frombits(binary.BigEndian.Uint32(r.at(index).content))
	case tagDouble:
		return math.Float64frombits(binary.BigEndian.Uint64(r.at(index).content))
	}
	return r.textOf(r.constantAt(index, tagString))
}

func (r *reader) stringsAndCalls() (texts []string, calls []MethodRef) {
	for i := range r.slots {
		switch c := r.at(i); r.tagAt(i) {
		case tagString:
			texts = append(texts, r.textOf(c))
		case tagMethod, tagInterfaceMethod:
			calls = append(calls, MethodRef{r.classAt(c.first()), r.textOf(r.constantAt(c.second(), tagNameAndType))})
		}
	}
	return texts, calls
}

// decodeText reads Java's modified UTF-8, which differs from UTF-8 in NUL and in surrogate pairs.
func decodeText(b []byte) string {
	if utf8.Valid(b) {
		return string(b)
	}
	var units []uint16
	for len(b) > 0 {
		unit, size := uint16(utf8.RuneError), 1
		switch {
		case b[0] < 0x80:
			unit = uint16(b[0])
		case b[0]&0xE0 == 0xC0 && len(b) >= 2:
			unit, size = uint16(b[0]&0x1F)<<6|uint16(b[1]&0x3F), 2
		case b[0]&0xF0 == 0xE0 && len(b) >= 3:
			unit, size = uint16(b[0]&0x0F)<<12|uint16(b[1]&0x3F)<<6|uint16(b[2]&0x3F), 3
		}
		units, b = append(units, unit), b[size:]
	}
	return string(utf16.Decode(units))
}
