package manifold

import (
	"testing"

	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/collide/convextest"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
)

// tile is one static body of a floor whose top is y = 0.
type tile struct {
	shape    *solid.Shape
	position geom.Vec3
}

// tiles lays four bodies that meet at the origin.
func tiles(shape *solid.Shape, offset geom.Vec3) []tile {
	var floor []tile
	for _, corner := range []geom.Vec3{{X: -1, Z: -1}, {X: 1, Z: -1}, {X: -1, Z: 1}, {X: 1, Z: 1}} {
		floor = append(floor, tile{shape, corner.Scale(2).Add(offset)})
	}
	return floor
}

func joined(floor []tile) []tile {
	var children []solid.Child
	for _, t := range floor {
		children = append(children, solid.Child{Shape: t.shape, Position: t.position, Rotation: geom.Identity()})
	}
	return []tile{{shape: must(solid.NewCompound(children))}}
}

// boxMesh returns the closed surface of a box.
func boxMesh(x, y, z float32) *solid.Shape {
	def := solid.MeshDef{Vertices: convextest.Box(geom.Vec3{}, geom.V(x, y, z)).Points}
	for _, q := range [][4]int32{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}} {
		def.Triangles = append(def.Triangles, [3]int32{q[0], q[1], q[2]}, [3]int32{q[0], q[2], q[3]})
	}
	return must(solid.NewMesh(def))
}

// tJunction returns one quad beside two, which share no edge with it.
func tJunction() *solid.Shape {
	var def solid.MeshDef
	for _, q := range [][4]float32{{-4, -4, 0, 4}, {0, -4, 4, 0.1}, {0, 0.1, 4, 4}} {
		n := int32(len(def.Vertices))
		def.Vertices = append(def.Vertices, geom.V(q[0], 0, q[1]), geom.V(q[0], 0, q[3]), geom.V(q[2], 0, q[3]), geom.V(q[2], 0, q[1]))
		def.Triangles = append(def.Triangles, [3]int32{n, n + 1, n + 2}, [3]int32{n, n + 2, n + 3})
	}
	return must(solid.NewMesh(def))
}

type slider struct {
	name  string
	shape *solid.Shape
	pose  geom.Pose
}

func sliders() []slider {
	rest, sideways := at(0, 0, 0), geom.V(1, 0, 0)
	return []slider{
		{"ball", sphere(0.3), rest},
		{"marble", sphere(0.05), rest},
		{"box", box(0.3, 0.2, 0.25), rest},
		{"turned box", box(0.3, 0.2, 0.25), turned(rest, up, 30)},
		{"rocking box", box(0.3, 0.2, 0.25), turned(turned(rest, sideways, 0.3), up, 70)},
		{"box on a corner", box(0.3, 0.2, 0.25), turned(rest, geom.V(1, 0, 1), 40)},
		{"hull", boxHull(0.3, 0.2, 0.25), turned(rest, up, 10)},
		{"capsule", capsule(0.2, 0.4), rest},
		{"lying capsule", capsule(0.2, 0.4), turned(rest, sideways, 90)},
		{"diagonal capsule", capsule(0.2, 0.4), turned(turned(rest, sideways, 90), up, 60)},
		{"cylinder", cylinder(0.3, 0.2), rest},
		{"lying cylinder", cylinder(0.3, 0.2), turned(rest, sideways, 90)},
		{"diagonal cylinder", cylinder(0.3, 0.2), turned(turned(rest, sideways, 90), up, 60)},
		{"ellipsoid", must(solid.NewScaled(sphere(0.2), geom.V(2, 1, 1.5))), rest},
		{"sledge", must(solid.NewCompound([]solid.Child{
			{Shape: box(0.3, 0.1, 0.05), Position: geom.V(0, 0, -0.2)}, {Shape: sphere(0.1), Position: geom.V(0, 0, 0.2)},
		})), rest},
	}
}

// resting returns the slider's pose with its lowest point at y = −sink.
func (s *slider) resting(sink float32) geom.Pose {
	pose := s.pose
	pose.Position.Y = -sink - pose.Rotation.Rotate(s.shape.Support(pose.Rotation.Unrotate(up.Neg()))).Y
	return pose
}

func TestSlidingOverSeamsFeelsNothing(t *testing.T) {
	below := geom.V(0, -1, 0)
	field := must(solid.NewHeightfield(solid.HeightfieldDef{Heights: [][]float32{{0, 0, 0}, {0, 0, 0}, {0, 0, 0}}, CellX: 2, CellZ: 2}))
	shallow, deep := []float32{-0.01, 0, 0.0002, 0.001, 0.004}, []float32{-0.01, 0, 0.001, 0.004, 0.03}
	var w Workspace
	for _, floor := range []struct {
		name  string
		tiles []tile
		sinks []float32
	}{
		{"boxes", tiles(box(2, 1, 2), below), shallow},
		{"hulls", tiles(boxHull(2, 1, 2), below), shallow},
		{"meshes", tiles(grid(1, 4, level), geom.Vec3{}), shallow},
		{"closed meshes", tiles(boxMesh(2, 1, 2), below), shallow},
		{"heightfields", tiles(field, geom.V(-2, 0, -2)), shallow},
		{"compound of boxes", joined(tiles(box(2, 1, 2), below)), shallow},
		{"compound of closed meshes", joined(tiles(boxMesh(2, 1, 2), below)), shallow},
		{"mesh", []tile{{shape: grid(16, 0.5, level)}}, deep},
		{"T-junction", []tile{{shape: tJunction()}}, deep},
	} {
		for _, s := range sliders() {
			for _, sink := range floor.sinks {
				for _, move := range []geom.Vec3{{X: 0.083}, {X: 0.0171, Z: 0.0113}} {
					slide(t, &w, floor.name, floor.tiles, &s, sink, move)
				}
			}
		}
	}
}

// slide steps a body through the origin, and checks every manifold on the way.
func slide(t *testing.T, w *Workspace, name string, floor []tile, s *slider, sink float32, move geom.Vec3) {
	t.Helper()
	var pairs []*pair
	for _, tile := range floor {
		pairs = append(pairs, newPair(tile.shape, s.shape, true))
	}
	pose, steps := s.resting(sink), int(0.8/move.Length())
	for step := -steps; step <= steps; step++ {
		depth := float32(1)
		for i, p := range pairs {
			local := pose
			local.Position = pose.Position.AddScaled(move, float32(step)).Sub(floor[i].position)
			for _, m := range p.collide(w, local) {
				// The edge that a round body is leaving may lean after it, as a real ledge would.
				leaving := len(floor) > 1 && m.Normal.Y > 0.9 && m.Normal.Dot(move) > 0 && m.least() > -sink
				if m.Normal.Y < exactCos && !leaving {
					t.Errorf("%s on %s, sunk %v, step %d of %v: tile %d gives %v", s.name, name, sink, step, move, i, m)
					return
				}
				depth = min(depth, m.least())
			}
		}
		if !(geom.Abs(depth+sink) < 3e-4) {
			t.Errorf("%s on %s, sunk %v, step %d of %v: the least separation is %v", s.name, name, sink, step, move, depth)
			return
		}
	}
}

func TestBoxSlidesAlongAWallOfBlocks(t *testing.T) {
	var w Workspace
	for _, block := range []*solid.Shape{box(1, 1, 1), boxHull(1, 1, 1), boxMesh(1, 1.5, 1)} {
		behind, ahead := newPair(block, box(0.3, 0.3, 0.3), true), newPair(block, box(0.3, 0.3, 0.3), true)
		for x := float32(-0.5); x < 0.5; x += 0.0013 {
			found := append(behind.collide(&w, at(x+1, 0, 1.299)), ahead.collide(&w, at(x-1, 0, 1.299))...)
			for _, m := range found {
				if m.Normal.Z < exactCos {
					t.Fatalf("at %v: %v", x, m)
				}
			}
			if len(found) == 0 {
				t.Fatalf("no contact at %v", x)
			}
		}
	}
}

func TestAStepStopsABox(t *testing.T) {
	var w Workspace
	crate := box(0.3, 0.3, 0.3)
	for _, step := range []*solid.Shape{box(2, 1, 2), boxHull(2, 1, 2), boxMesh(2, 1, 2)} {
		alone := []tile{{step, geom.V(2, -0.98, 0)}}
		for _, floor := range [][]tile{alone, joined(append(alone, tile{step, geom.V(-2, -1, 0)}))} {
			p := newPair(floor[0].shape, crate, true)
			for _, gap := range []float32{0.015, 0.004, 0, -0.0005, -0.008} {
				pose, stopped := at(-0.3-gap, 0.2995, 0.5), false
				pose.Position = pose.Position.Sub(floor[0].position)
				for _, m := range p.collide(&w, pose) {
					stopped = stopped || m.Normal.X < -exactCos && geom.Abs(m.least()-gap) < 1e-5
					if m.Normal.Y > 0.01 && m.least() < -0.001 {
						t.Errorf("%v from a step of kind %v, the box is lifted by %v", gap, step.Kind(), m)
					}
				}
				if !stopped {
					t.Errorf("%v from a step of kind %v, nothing stops the box: %v", gap, step.Kind(), p.found)
				}
			}
		}
	}
}

func TestRealLedgesHold(t *testing.T) {
	var w Workspace
	for _, table := range []*solid.Shape{box(2, 1, 2), boxHull(2, 1, 2), boxMesh(2, 1, 2)} {
		ball, plank := newPair(table, sphere(0.5), true), newPair(table, box(0.5, 0.05, 0.2), true)
		for degrees := float32(0); degrees < 70; degrees += 0.7 {
			// Both turn about the table's edge, at x = 2 and y = 1.
			pivot := turned(at(2, 1, 0.3), geom.V(0, 0, -1), degrees)
			want := pivot.Rotation.Rotate(up)
			for p, pose := range map[*pair]geom.Pose{ball: at(0, 0.4998, 0), plank: at(0.05, 0.0498, 0)} {
				got := p.collide(&w, pivot.Mul(pose))
				if len(got) != 1 || got[0].Normal.Dot(want) < snapCos || geom.Abs(got[0].least()+0.0002) > 1e-4 {
					t.Fatalf("kind %v on kind %v at %v°: %v", p.in.B.Kind(), table.Kind(), degrees, got)
				}
			}
		}
		if got := newPair(table, box(0.3, 0.3, 0.3), true).collide(&w, at(2.315, 0, 0)); len(got) != 1 || got[0].Count != 4 {
			t.Errorf("head-on towards kind %v: %v", table.Kind(), got)
		}
	}
}

func TestABallOverACrackIsHeld(t *testing.T) {
	var w Workspace
	for _, block := range []*solid.Shape{box(2, 1, 2), boxHull(2, 1, 2), boxMesh(2, 1, 2)} {
		got := newPair(block, sphere(0.5), true).collide(&w, at(2.003, 1.5, 0))
		if len(got) != 1 || got[0].Normal != up || geom.Abs(got[0].least()) > 1e-4 {
			t.Errorf("beside kind %v: %v", block.Kind(), got)
		}
	}
}
