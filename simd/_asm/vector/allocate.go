package vector

import (
	"math"
	"slices"
)

// Machine describes a register file.
type Machine struct {
	Registers int
	Width     int    // bytes in a register
	Frame     string // the register that points to the aligned scratch area
	Load      func(register int, from Address) string
	Store     func(register int, to Address) string
}

// allocation is a block with real registers.
type allocation struct {
	lines []string
	slots int // the scratch vectors needed, with the reserved ones
}

// allocate assigns registers, spilling to the scratch slots from firstSlot on.
//
// It evicts the value whose next use is farthest. A value that is in memory
// already costs no store, so its distance counts several times; the best factor
// varies from kernel to kernel, so a few are tried.
func (b *Block) allocate(m Machine, firstSlot int) allocation {
	var best allocation
	for _, bias := range []int{1, 2, 3, 5, 8, 16, 64} {
		a := allocator{
			Machine: m, bias: bias, allocation: allocation{slots: firstSlot},
			states: map[*Value]*state{}, owners: map[Address]*state{}, registers: make([]*state, m.Registers),
		}
		a.run(b.instructions)
		if best.lines == nil || len(a.lines) < len(best.lines) {
			best = a.allocation
		}
	}
	return best
}

const (
	noRegister = -1
	never      = math.MaxInt32
)

// state is where a value is at the current instruction.
type state struct {
	register int
	memory   Address // zero if it is only in a register
	spilled  bool    // memory is a scratch slot of its own
	uses     []int   // the instructions that have yet to read it
}

func (s *state) nextUse() int {
	if len(s.uses) == 0 {
		return never
	}
	return s.uses[0]
}

func (s *state) inMemory() bool { return s.memory.Base != "" }

type allocator struct {
	Machine
	allocation
	bias      int
	now       int
	states    map[*Value]*state
	owners    map[Address]*state // who starts out at each address
	registers []*state
	freeSlots []Address
}

func (a *allocator) state(v *Value) *state {
	if a.states[v] == nil {
		a.states[v] = &state{register: noRegister, memory: v.home}
		a.owners[v.home] = a.states[v]
	}
	return a.states[v]
}

func (a *allocator) run(instructions []Instruction) {
	for i, in := range instructions {
		for _, v := range in.Sources {
			a.state(v).uses = append(a.state(v).uses, i)
		}
	}
	for i, in := range instructions {
		a.now = i
		sources := make([]*state, len(in.Sources))
		for j, v := range in.Sources {
			sources[j] = a.state(v)
		}
		operands := a.fetch(sources, in.Foldable)
		if in.store.Base != "" {
			a.store(sources[0], in.store, in.Print(noRegister, nil))
			a.retire(sources)
			continue
		}
		// A source's slot is freed only afterwards, or making room for the result could overwrite it.
		result := noRegister
		if in.result != nil {
			result = a.resultRegister(sources)
		}
		a.retire(sources)
		if in.result != nil && len(a.state(in.result).uses) > 0 {
			a.assign(a.state(in.result), result)
		}
		a.lines = append(a.lines, in.Print(result, operands))
	}
}

// fetch brings the sources into registers, except one that the instruction can read from memory.
// That is free in the front end, so it is done whenever possible.
func (a *allocator) fetch(sources []*state, foldable []int) []Operand {
	var folded *state
	useAfter := func(s *state) int { return (&state{uses: s.uses[1:]}).nextUse() }
	for _, i := range foldable {
		s := sources[i]
		if s.register == noRegister && useAfter(s) != a.now && (folded == nil || useAfter(s) > useAfter(folded)) {
			folded = s
		}
	}
	operands := make([]Operand, len(sources))
	for i, s := range sources {
		if s == folded {
			operands[i].Address = s.memory
			continue
		}
		a.load(s, sources)
		operands[i].Register = s.register
	}
	return operands
}

func (a *allocator) load(s *state, keep []*state) {
	if s.register == noRegister {
		a.assign(s, a.vacate(keep))
		a.lines = append(a.lines, a.Load(s.register, s.memory))
	}
}

func (a *allocator) store(s *state, to Address, comment string) {
	if old := a.owners[to]; old != nil && old != s && len(old.uses) > 0 {
		a.load(old, []*state{s})
		old.memory = Address{}
	}
	a.lines = append(a.lines, a.Store(s.register, to)+comment)
	if !s.inMemory() {
		s.memory = to // so it never needs a spill
	}
}

// resultRegister prefers the register of a source that dies here.
func (a *allocator) resultRegister(sources []*state) int {
	for _, s := range sources {
		if s.register != noRegister && s.uses[len(s.uses)-1] == a.now {
			return s.register
		}
	}
	return a.vacate(sources)
}

// retire counts off the current use of the sources and frees what the dead ones held.
func (a *allocator) retire(sources []*state) {
	for _, s := range sources {
		if s.uses = s.uses[1:]; len(s.uses) > 0 {
			continue
		}
		if s.register != noRegister {
			a.registers[s.register] = nil
		}
		if s.spilled {
			a.freeSlots = append(a.freeSlots, s.memory)
		}
	}
}

func (a *allocator) assign(s *state, register int) {
	s.register, a.registers[register] = register, s
}

// vacate returns a free register, evicting a value other than those to keep if it must.
func (a *allocator) vacate(keep []*state) int {
	if free := slices.Index(a.registers, nil); free >= 0 {
		return free
	}
	var victim *state
	farthest := -1
	for _, s := range a.registers {
		distance := s.nextUse() - a.now
		if s.inMemory() {
			distance *= a.bias
		}
		if distance > farthest && !slices.Contains(keep, s) {
			victim, farthest = s, distance
		}
	}
	register := victim.register
	if !victim.inMemory() {
		victim.memory, victim.spilled = a.takeSlot(), true
		a.lines = append(a.lines, a.Store(register, victim.memory))
	}
	victim.register, a.registers[register] = noRegister, nil
	return register
}

func (a *allocator) takeSlot() Address {
	if last := len(a.freeSlots) - 1; last >= 0 {
		slot := a.freeSlots[last]
		a.freeSlots = a.freeSlots[:last]
		return slot
	}
	a.slots++
	return Address{a.Frame, (a.slots - 1) * a.Width}
}
