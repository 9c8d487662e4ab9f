package persist_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"

	ap "github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/internal/tool/rig"
)

// The files in testdata were written by the releases of their formats, and are never written again.
const testdata = "../../testdata/"

// These files hold a match at step 60. They are checked for their content, and not for
// bits, which a later simulation computes otherwise.
func TestFormat1OpensAMatch(t *testing.T) {
	m, built := rig.EmptyMatch(t, 0, ap.Config{Hz: 30}), rig.NewMatch(t, 0, ap.Config{})
	restored := rig.Sure(m.LoadFile(testdata + "format1.save"))
	if m.Steps() != 60 || m.StepTime() != built.StepTime() || len(restored.Replaced) < 25 {
		t.Errorf("step %d of %v, with %d entities", m.Steps(), m.StepTime(), len(restored.Replaced))
	}
	for id := rig.MatchSphere; id <= rig.MatchField; id++ {
		if !slices.Equal(m.Shape(id).Triangles(), built.Shape(id).Triangles()) {
			t.Errorf("shape %d is not the one that was saved", id)
		}
	}
	if material, _ := m.Material(2); material.Friction != 0.9 || material.SurfaceVelocity.X != 0.5 {
		t.Errorf("material 2 is %+v", material)
	}
	top, _ := m.Entity(built.Bodies[rig.MatchFixtures-1])
	if y := m.Transform(top).Position.Y; y < 1.2 || y > 1.3 || len(rig.Sure(m.AppendTouches(nil, top))) != 1 {
		t.Errorf("the top of the stack is at %v, or touches nothing", m.Transform(top))
	}
	m.OK(m.Step())
	walker, _ := m.Entity(built.Bodies[rig.MatchWalker])
	if stats := m.Stats(); m.Velocity(top).Linear.Y < 1 || stats.Joints == 0 || stats.Contacts == 0 || m.Jump(walker, 1) != nil {
		t.Errorf("the queued impulse gave %v, or there is no character; %+v", m.Velocity(top), stats)
	}

	if report := rig.Sure(replayed(rig.Sure(os.ReadFile(testdata + "format1.rec")))); report.Steps != 200 || report.Restores != 1 || report.Cut {
		t.Errorf("the recording gave %+v", report)
	}
}

// This save holds every shape and joint, with every command waiting. The text is what the release
// that wrote it showed at that moment.
func TestFormat1OpensWhole(t *testing.T) {
	m := rig.EmptyMatch(t, 0, ap.Config{Workers: 1})
	restored := rig.Sure(m.LoadFile(testdata + "format1-everything.save"))
	saved := map[ecs.Entity]ecs.Entity{}
	for old, e := range restored.Replaced {
		saved[e] = old
	}
	var got strings.Builder
	for slot := range 64 {
		e, ok := m.Entity(ap.BodyID(1<<32 | slot))
		if !ok {
			continue
		}
		r := rig.MatchPart[components.RigidBody](m, e)
		released := fmt.Sprintf("{%v %v %v %v %v %v %v %v}", r.Type, r.Lock, r.CCD, r.NoGravity, r.GravityScale, r.Mass, r.LinearDamping, r.AngularDamping)
		if r.NoScan {
			t.Errorf("body %d has NoScan", slot)
		}
		fmt.Fprintln(&got, "body", slot, saved[e], m.Transform(e), m.Velocity(e),
			released, *rig.MatchPart[components.Collider](m, e), m.Asleep(e))
		if c := rig.MatchPart[components.Character](m, e); c != nil {
			fmt.Fprintln(&got, "character", slot, *c, m.Ground(e).Body, m.Ground(e).Normal)
		}
	}
	for slot := range 64 {
		if e, ok := m.JointEntity(ap.JointID(1<<32 | slot)); ok {
			j := rig.MatchPart[components.Joint](m, e)
			fmt.Fprintln(&got, "joint", slot, saved[e], saved[j.A], saved[j.B], releasedFields(t, j.JointDef), rig.Sure(m.JointState(e)))
		}
	}
	// A body's line ends with the number of its manifolds, which is for each version to choose.
	text := strings.ReplaceAll(string(rig.Sure(os.ReadFile(testdata+"format1-everything.txt"))), "\r", "")
	m.Same("the loaded world", got.String(), regexp.MustCompile(`(?m)^(body .*) \d+$`).ReplaceAllString(text, "$1"))

	m.OK(m.Step())
	for slot, want := range map[int]geom.Vec3{
		0x22: {X: -8.240637, Y: 2.0491107, Z: -8.998959}, 0x24: {X: 11.999998, Y: 2.9985588, Z: -8}, 0x25: {X: -12, Y: 1, Z: 8}, 0x26: {X: 14, Y: 1.9999651},
	} {
		if e, _ := m.Entity(ap.BodyID(1<<32 | slot)); m.Transform(e).Position.Sub(want).Length() > 1e-3 {
			t.Errorf("the waiting commands took body %#x to %v, want %v", slot, m.Transform(e).Position, want)
		}
	}
	walker, _ := m.Entity(1<<32 | 4)
	if _, left := m.Entity(1<<32 | 0x23); left || m.Velocity(walker).Linear.Sub(geom.V(0, 2.9208336, 1)).Length() > 1e-3 {
		t.Errorf("the removed body is left: %v; the walker moves at %v", left, m.Velocity(walker))
	}
	report := rig.Sure(replayed(rig.Sure(os.ReadFile(testdata + "format1-everything.rec"))))
	if report.Steps != 100 || report.Restores != 1 || report.Cut || !strings.Contains(report.Note, "version 1") {
		t.Errorf("the recording gave %+v", report)
	}
}

// releasedFields prints a definition as the release did, and wants the later fields to be zero.
func releasedFields(t *testing.T, d components.JointDef) string {
	s := d.Spring
	if d.Follow || d.Ratio != 0 || d.Over != [2]geom.Vec3{} || d.Curve != 0 || s.Stiffness != 0 || s.Damping != 0 {
		t.Errorf("a joint has a field that the release lacked: %+v", d)
	}
	return fmt.Sprintf("{%v %v %v %v %v %v %v {%v %v %v %v %v} %v %v %v}", d.Type, d.Collide, d.FrameA, d.FrameB, d.Limit, d.Swing, d.Motor,
		s.Hertz, s.DampingRatio, s.MaxForce, s.Target, s.TargetRotation, d.Friction, d.BreakForce, d.BreakTorque)
}
