package benchmarks

import (
	"errors"
	"fmt"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/shape"
)

func queries() Scene {
	return Scene{
		Name: "queries", About: "pile with 10,000 rays, 1,000 shape casts and 1,000 overlaps a step",
		Steps: 600, Bodies: 5000,
		Config: archipelago.Config{NoSleep: true},
	}.with(func(b *builder, bodies int) Script {
		s := survey{heap: b.pour(bodies), hits: make([]archipelago.QueryHit, 0, 256)}
		s.capsule, s.box = b.Shape(s.kinds[2].Collider.Shape), b.Shape(b.box(0.5, 0.5, 0.5).Collider.Shape)
		return Script{
			BeforeStep: func(int) error {
				for range 2 * bodies {
					s.ray()
				}
				for range bodies / 5 {
					s.cast()
					s.overlap()
				}
				return b.err
			},
			Check: func() (string, error) {
				measured, err := s.check()
				if err == nil && s.missed > 0 {
					err = errors.New("want every query to find what lies in its way")
				}
				return fmt.Sprintf("%d queries missed, %s", s.missed, measured), err
			},
		}
	})
}

// survey asks about a heap. Each of its queries must find something.
type survey struct {
	*heap
	capsule, box *shape.Shape
	hits         []archipelago.QueryHit
	missed       int
}

func (s *survey) expect(found bool, err error) {
	s.note(err)
	if !found {
		s.missed++
	}
}

// plunge returns a ray from above the bin to below its floor.
func (s *survey) plunge() archipelago.Ray {
	spread := geom.V(s.halfWidth-0.4, 0, s.halfWidth-0.4)
	from := geom.V(0, pileHeight+3, 0).Add(s.random.within(spread))
	way := geom.V(0, -0.5, 0).Add(s.random.within(spread)).Sub(from)
	return archipelago.Ray{Origin: from, Direction: way, Length: way.Length()}
}

func (s *survey) ray() {
	hit, err := s.Raycast(s.plunge(), archipelago.Filter{})
	s.expect(hit.Found, err)
}

func (s *survey) cast() {
	ray := s.plunge()
	hit, err := s.ShapeCast(s.capsule, components.Transform{Position: ray.Origin}, ray.Direction, ray.Length, archipelago.Filter{})
	s.expect(hit.Found, err)
}

// overlap puts a box about one of the bodies, which must be among the hits.
func (s *survey) overlap() {
	target := s.bodies[s.random.below(len(s.bodies))]
	var err error
	s.hits, err = s.Overlap(s.hits[:0], s.box, components.Transform{Position: s.position(target)}, archipelago.Filter{})
	found := false
	for i := range s.hits {
		found = found || s.hits[i].Entity == target
	}
	s.expect(found, err)
}
