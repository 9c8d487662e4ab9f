package ir

// Sizes in bytes.
const (
	WordSize  = 4  // one float
	ChunkSize = 16 // the unit in which rows are read and written
	LanesSize = 32 // one float in each of eight lanes
	RefSize   = 64 // one pointer in each of eight lanes
)

// Kind is what a leaf of a struct holds.
type Kind uint8

// The kinds of leaves. Opaque covers blank fields as well.
const (
	FloatLeaf Kind = iota
	MaskLeaf
	RefLeaf
	OpaqueLeaf
)

// Leaf is a field that has no parts.
type Leaf struct {
	Kind   Kind
	Path   string  // selects it in the twin, as in ".Points[2].Arm.X"
	Offset int     // bytes from the start of the twin
	Target *Layout // the row that a RefLeaf points to
}

// Layout is the run-time twin of a struct, on a 64-bit machine.
type Layout struct {
	Name   string // in package kernel
	Source string // the name of the struct it mirrors
	Fields []Field
	Uses   []*Layout // the twins that its fields name
	Leaves []Leaf
	Size   int
}

// Field is a field of a twin as it is declared.
type Field struct {
	Name, Type string
	Embedded   bool
}
