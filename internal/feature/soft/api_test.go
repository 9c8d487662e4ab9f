package soft_test

import (
	"errors"
	"testing"
	"time"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
	"github.com/archipelago-physics/archipelago/simd"
)

func TestQueriesAndSensorsSeeTheBentShape(t *testing.T) {
	rig.InlineAndThreaded(t, ap.Config{}, func(a *rig.Arena) {
		l := lab{a}
		e, cord := l.add(sheet(1, 4), weighing(1, 4), geom.Vec3{}), l.add(rope(geom.V(1, 0, 0), 4), weighing(1, 4), geom.V(3, 0, 0))
		l.pinEdge(e, 4)
		l.pin(cord, 0)
		sensor := rig.BodyAt(components.Static, l.Ball, 0, -1.2, -0.5)
		sensor.Collider.Sensor = true
		rig.Sure(l.Spawn(sensor))
		l.Same("the body under a ray, before a step", l.Below(0.1, 0.3).Entity, e)
		l.Settle()
		l.Same("a hit where it was", l.Below(0.1, 0.3).Found, false)
		hit := rig.Sure(l.Raycast(ap.Ray{Origin: geom.V(0.2, -0.6, 2), Direction: geom.V(0, 0, -1), Length: 9}, ap.Filter{}))
		l.Near("the distance", hit.Distance, 2.5, 0.03)
		for _, corner := range l.AppendSoftFaces(nil, e)[hit.Part] {
			l.between("the distance to the face's corner", l.vertex(e, int(corner)).Sub(hit.Point).Length(), 0, 0.36)
		}
		near := rig.Sure(l.ClosestPoint(geom.V(3, -0.6, 1), 2, ap.Filter{}))
		l.Same("the nearest body", near.Entity, cord)
		l.Near("the distance to the rope", rig.Sure(l.Raycast(ap.Ray{Origin: geom.V(0.9, -0.1, 0), Direction: geom.V(1, 0, 0), Length: 9}, ap.Filter{})).Distance, 2.09, 0.01)
		l.WantEvents(ap.Enter, 1)
		l.OK(l.AddBlast(ap.Blast{Center: geom.V(3, -1, 0.5), Radius: 1, Impulse: 2}))
		l.OK(l.Remove(e))
		l.Run(1)
		l.WantEvents(ap.Exit, 1)
		l.between("the rope's speed after a blast", -l.Velocity(cord).Linear.Z, 0.8, 1.3)
	})
}

func TestVerticesAreWeldedInterpolatedAndHaveNormals(t *testing.T) {
	l := newLab(t, ap.Config{NoGravity: true})
	def := shape.ClothDef{Vertices: []geom.Vec3{{}, {Z: 1}, {X: 1}, {X: 9}, {X: 1}, {Z: 1}, {X: 1, Z: 1}}, Triangles: [][3]int32{{0, 1, 2}, {4, 5, 6}}}
	e := l.add(rig.Sure(shape.Cloth(def)), weighing(1, 0), geom.Vec3{})
	l.OK(l.SetLinearVelocity(e, geom.V(0, 60, 0)))
	l.OK(l.Update(l.StepTime()*2 + l.StepTime()/4))
	l.Same("the faces", [2][3]int32(l.AppendSoftFaces(nil, e)), [2][3]int32(def.Triangles))
	vertices := l.AppendSoftVertices(nil, e)
	for i, v := range vertices {
		if l.NearVec("a position", v.Position, def.Vertices[i].Add(geom.V(0, 1.25, 0)), 1e-4); i != 3 {
			l.NearVec("a normal", v.Normal, geom.V(0, 1, 0), 1e-4)
		}
	}
	l.OK(l.HoldVertex(e, 4, ap.Hold{Point: geom.V(1, 2, 0)}))
	l.OK(l.Update(time.Second / 10))
	l.Same("the seam", l.vertex(e, 2), l.vertex(e, 4))
	l.Refused(l.PinVertex(e, 3, 0), "vertex 3", "none of")
}

func TestBadCallsAreRefusedByName(t *testing.T) {
	l := newLab(t, ap.Config{})
	s := rig.Sure(l.AddShape(sheet(1, 2)))
	e, crate := rig.Sure(l.Spawn(rig.BodyAt(components.Dynamic, s, 0, 0, 0))), l.Crate(5, 0, 0)
	if err := l.PinVertex(crate, 0, 0); !errors.Is(err, ap.ErrNotSoft) {
		t.Errorf("a pin on a crate gives %v", err)
	}
	l.Refused(l.PinVertex(e, 9, 0), "no vertex 9", "has 9")
	l.Refused(l.ReleaseVertex(e, -1), "no vertex -1")
	l.Refused(l.PinVertex(e, 0, rig.Sure(l.ID(e))), "holder is a soft body")
	l.Refused(l.PinVertex(e, 0, 12345), "holder", "no such body")
	l.Refused(l.HoldVertex(e, 0, ap.Hold{Slack: -1}), "Hold.Slack")
	l.Refused(l.Commands(0).HoldVertex(rig.Sure(l.ID(e)), 1<<30, ap.Hold{}), "vertex")
	l.Refused(l.SetAir(e, components.Air{Wind: geom.V(rig.NotANumber, 0, 0)}), "Air.Wind")
	l.Refused(l.SetRigidBody(e, fixed), "soft", "dynamic")
	l.Refused(l.SetVehicle(e, components.Car(geom.V(1, 0, 1), 0.3, 100)), "soft", "wheels")
	l.Refused(l.SetMassDistribution(e, components.MassDistribution{CenterAtOrigin: true}), "soft")
	_, err := l.Join(crate, e, geom.Vec3{}, geom.V(0, 1, 0), components.JointDef{Type: components.Ball})
	l.Refused(err, "soft", "joint")
	_, err = l.AttachCollider(components.AttachedCollider{Body: crate, Collider: components.Collider{Shape: s}})
	l.Refused(err, "soft")
	_, err = l.AttachCollider(components.AttachedCollider{Body: e, Collider: components.Collider{Shape: l.Ball}})
	l.Refused(err, "soft")
}

// drape has one cloth that all the workers share, and small ones that are tasks.
func drape(l lab) {
	l.Floor()
	l.add(sphere(0.5), fixed, geom.V(0, 0.5, 0))
	e := l.add(sheet(6, 90), weighing(0, 0), geom.V(0, 1.02, 0))
	l.pin(e, 0)
	l.OK(l.SetAir(e, components.Air{Wind: geom.V(2, 0, 0)}))
	l.add(box(0.2, 0.2, 0.2), weighing(0.1, 0), geom.V(0, 1.25, 0))
	for i, s := range rig.SoftShapes() {
		l.add(s, weighing(0, 0), geom.V(10, 0.3+0.1*float32(i), 0))
	}
}

func TestALargeClothHasTheSameBitsOnAnyWorkers(t *testing.T) {
	var want uint64
	for i, config := range []ap.Config{{Workers: 1}, {Workers: 3, Threaded: true}, {Workers: 2, Backend: simd.Portable}} {
		l := lab{rig.NewArena(t, config)}
		drape(l)
		if l.Run(8); i == 0 {
			want = rig.Sure(l.Hash())
		}
		l.Same("the hash", rig.Sure(l.Hash()), want)
	}
}

func TestAWarmFrameDoesNotAllocate(t *testing.T) {
	l := lab{rig.NewArena(t, ap.Config{NoSleep: true})}
	l.Floor()
	for i, s := range rig.SoftShapes() {
		l.add(s, weighing(0, 1), geom.V(0, 0.3+0.3*float32(i), 0))
	}
	e := l.net(sheet(1, 6), 6)
	l.add(sphere(0.2), weighing(1, 1), geom.V(0.3, 0.3, 0.3))
	l.OK(l.SetAir(e, components.Air{Drag: 1}))
	l.Run(100)
	var vertices []components.SoftVertex
	var faces [][3]int32
	var snapshot ap.Snapshot
	l.WantNoAllocation(func() {
		l.OK(l.HoldVertex(e, 0, ap.Hold{Point: geom.V(-0.5, float32(l.Steps()%2)/100, -0.5)}))
		vertices, faces = l.AppendSoftVertices(vertices[:0], e), l.AppendSoftFaces(faces[:0], e)
		l.OK(l.Snapshot(&snapshot))
		rig.Sure(l.Restore(&snapshot))
	})
}
