package soak

import (
	"fmt"
	"slices"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
)

// checkSensed compares what the sensors hold with what the events have said.
func checkSensed(s *soak) error {
	for touch := range s.touching {
		sensor, isSensor := s.p.Entity(touch.a)
		if e, ok := s.p.Entity(touch.b); touch.sensor && isSensor && ok && !slices.Contains(rig.Sure(s.p.AppendSensed(nil, sensor)), e) {
			return fmt.Errorf("%v has entered %v, which does not list it", e, sensor)
		}
	}
	return nil
}

// checkOverlaps wants the parts that a shape overlaps to be sound, and a batch of rays to skip their bodies.
func checkOverlaps(s *soak) error {
	at, skipped := s.dice.transform(), &ap.Selector{}
	var rays []ap.Ray
	for _, hit := range rig.Sure(s.p.OverlapParts(nil, s.p.Shape(pick(s.dice, s.shapes)), at, ap.Filter{})) {
		if !(hit.Depth >= 0 && geom.Abs(hit.Normal.Length()-1) < 1e-3 && hit.Point.Sub(at.Position).Length() < 5) {
			return fmt.Errorf("a shape at %v overlaps %+v", at, hit)
		}
		skipped.Exclude, rays = append(skipped.Exclude, hit.Body), append(rays, ap.Ray{Origin: hit.Point.Add(hit.Normal), Direction: hit.Normal.Neg(), Length: 2})
	}
	for _, hit := range rig.Sure(s.p.RaycastBatch(nil, rays, ap.Filter{Select: skipped})) {
		if slices.Contains(skipped.Exclude, hit.Body) {
			return fmt.Errorf("a ray hits %+v, which was excluded", hit)
		}
	}
	return nil
}
