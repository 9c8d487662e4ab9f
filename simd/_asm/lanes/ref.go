package lanes

import (
	"reflect"

	"github.com/archipelago-physics/archipelago/simd/_asm/ir"
)

// Ref is a field of a batch that points to one row R in each lane: [8]*R at run time.
// No pointer of a Ref that a kernel gathers may be nil.
type Ref[R any] struct{ site *refSite }

type refSite struct {
	kernel   *Kernel
	row      ir.Row
	gathered any // the *R, once there is one
}

// reference is *Ref[R] for any R.
type reference interface {
	slot() **refSite
	target() reflect.Type
}

func (r *Ref[R]) slot() **refSite      { return &r.site }
func (r *Ref[R]) target() reflect.Type { return reflect.TypeFor[R]() }

// Gather returns the eight rows, one a lane; calling it again returns the same pointer.
// Fields that are assigned to are scattered back. Only the 16-byte chunks that
// hold such a field are written.
func (r Ref[R]) Gather() *R {
	s := r.bound()
	if s.gathered == nil {
		s.gathered = new(R)
		s.kernel.bind(reflect.ValueOf(s.gathered).Elem(), s.row.Ref.Target, s.row.Ref.Param, &s.row)
	}
	return s.gathered.(*R)
}

// Prefetch asks, at this point of the body, for the used chunks of the next
// iteration's rows to be fetched into the cache.
func (r Ref[R]) Prefetch() {
	s := r.bound()
	s.kernel.graph.Hints = append(s.kernel.graph.Hints, ir.Hint{Row: &s.row, Time: s.kernel.clock})
}

func (r Ref[R]) bound() *refSite {
	if r.site == nil {
		refuse("a Ref to %s does not come from a Batch", reflect.TypeFor[R]().Name())
	}
	return r.site
}
