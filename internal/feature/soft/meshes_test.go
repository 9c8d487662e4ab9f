package soft_test

import (
	"testing"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
	"github.com/archipelago-physics/archipelago/shape"
)

func TestAMeshWithABackIsOneCloth(t *testing.T) {
	l := newLab(t, ap.Config{})
	single := shape.Sheet(1, 1, 4, 4)
	single.Bend = 0.5
	double := single
	double.Triangles = nil
	for _, t := range single.Triangles {
		double.Triangles = append(double.Triangles, t, [3]int32{t[0], t[2], t[1]})
	}
	var hems []components.SoftVertex
	for _, def := range []shape.ClothDef{single, double} {
		e := l.add(rig.Sure(shape.Cloth(def)), weighing(0, 3), geom.Vec3{})
		l.pin(e, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9)
		l.OK(l.SetAir(e, components.Air{Wind: geom.V(0, 1, 0)}))
		l.Run(120)
		hems = append(hems, l.AppendSoftVertices(nil, e)[22])
	}
	l.NearVec("the hem", hems[1].Position, hems[0].Position, 0.01)
	l.NearVec("its normal", hems[1].Normal, hems[0].Normal, 0.02)
}

func TestAnEdgeOfThreeFacesTearsThemAll(t *testing.T) {
	l := newLab(t, ap.Config{NoGravity: true})
	e := l.add(rig.Sure(shape.Cloth(shape.ClothDef{
		Vertices: []geom.Vec3{{}, {X: 0.1}, {Y: 1}, {Z: 1}, {Z: -1}}, Triangles: [][3]int32{{0, 1, 2}, {0, 1, 3}, {0, 1, 4}}, Stretch: 100, Tear: 0.5,
	})), weighing(1, 0), geom.Vec3{})
	l.pin(e, 0)
	l.OK(l.HoldVertex(e, 1, ap.Hold{Point: geom.V(0.2, 0, 0)}))
	l.Run(3)
	l.WantEvents(ap.Tore, 1)
	l.Same("the faces", [3][3]int32(l.AppendSoftFaces(nil, e)), [3][3]int32{})
}
