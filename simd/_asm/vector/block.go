package vector

import "fmt"

// Address is a location in memory. Base is a register, or the symbol of a Pool.
type Address struct {
	Base   string
	Offset int
}

// Value is a virtual vector register, assigned once.
type Value struct {
	home Address // where it is when the block starts; zero if an instruction computes it
}

// In returns the value that an address holds when the block starts.
// Call it once an address, unless nothing stores there.
func In(home Address) *Value { return &Value{home} }

// Operand is where an instruction finds a source: in memory if Base is set, or else in Register.
type Operand struct {
	Address
	Register int
}

// InMemory reports whether the instruction must read the operand from its address.
func (o Operand) InMemory() bool { return o.Base != "" }

// Instruction is one or a few lines of assembly that define at most one value.
// The result may be given the register of a source that is not used again.
type Instruction struct {
	Sources []*Value
	// Foldable lists the sources of which one may stay in memory.
	Foldable []int
	Print    func(result int, sources []Operand) string

	result *Value
	store  Address // set for a plain store of Sources[0]
}

// Block is straight-line code.
type Block struct{ instructions []Instruction }

// Define appends an instruction and returns its result.
func (b *Block) Define(in Instruction) *Value {
	in.result = new(Value)
	b.Do(in)
	return in.result
}

// Do appends an instruction that has no vector result.
func (b *Block) Do(in Instruction) { b.instructions = append(b.instructions, in) }

// Text appends a line that touches no vector register.
func (b *Block) Text(format string, args ...any) {
	b.Do(Instruction{Print: func(int, []Operand) string { return fmt.Sprintf(format, args...) }})
}

// store appends a store of a whole vector. A block stores to an address at most once.
func (b *Block) store(v *Value, to Address, comment string) {
	b.Do(Instruction{Sources: []*Value{v}, store: to, Print: func(int, []Operand) string { return comment }})
}
