package ir

import "slices"

const lineSize = 64 // bytes in a cache line

// PrefetchLead is how many batches ahead a PrefetchLine reaches. One batch is over before memory answers.
const PrefetchLead = 2

// addPrefetches inserts the prefetches that the kernel asked for.
func (p *Program) addPrefetches(nodes []*Node) {
	for _, hint := range p.Hints {
		offsets := p.rowLines(hint.Row)
		if len(offsets) == 0 {
			continue
		}
		at := slices.IndexFunc(p.Steps, func(s Step) bool { return s.Action == Compute && s.Node.Time > hint.Time })
		if at < 0 {
			at = len(p.Steps)
		}
		p.Steps = slices.Insert(p.Steps, at, Step{Action: PrefetchRows, Place: hint.Row.Ref, Offsets: offsets})
	}
	if !p.PrefetchBatches {
		return
	}
	var lines []*Place
	for _, batch := range p.Batches() {
		lines = append(lines, p.batchLines(batch, nodes)...)
	}
	// Spread them evenly: a burst would fill the miss buffers and stall the loads behind it.
	steps := len(p.Steps)
	for i, line := range slices.Backward(lines) {
		p.Steps = slices.Insert(p.Steps, i*steps/len(lines), Step{Action: PrefetchLine, Place: line})
	}
}

// rowLines returns offsets that reach every cache line of a row's used chunks.
func (p *Program) rowLines(row *Row) []int {
	var used []int
	for _, s := range p.Steps {
		if s.Chunk.Row == row {
			used = append(used, s.Chunk.Offset)
		}
	}
	if len(used) > 0 && lineSize%row.Ref.Target.Size == 0 {
		return used[:1] // in an aligned slice such rows never straddle lines
	}
	return cover(used)
}

// batchLines returns places that reach every cache line that the kernel touches in a batch.
func (p *Program) batchLines(batch *Param, nodes []*Node) []*Place {
	var used []int
	touch := func(place *Place) {
		if place.Param != batch {
			return
		}
		if place.Row != nil {
			used = append(used, place.Row.Ref.Offset, place.Row.Ref.Offset+LanesSize)
		} else {
			used = append(used, place.Offset&^(LanesSize-1))
		}
	}
	for _, n := range nodes {
		if n.Op == Load {
			touch(n.Place)
		}
	}
	for _, o := range p.Outputs {
		touch(o.Place)
	}
	var lines []*Place
	for _, offset := range cover(used) {
		lines = append(lines, &Place{Param: batch, Leaf: Leaf{Offset: offset}})
	}
	return lines
}

// cover thins out offsets so that the rest reach the same cache lines wherever the struct starts:
// an offset between two that are at most a line apart shares its line with one of them.
func cover(offsets []int) []int {
	slices.Sort(offsets)
	offsets = slices.Compact(offsets)
	var kept []int
	for i, offset := range offsets {
		if i == 0 || i == len(offsets)-1 || offsets[i+1]-kept[len(kept)-1] > lineSize {
			kept = append(kept, offset)
		}
	}
	return kept
}
