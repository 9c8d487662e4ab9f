package persist_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/internal/base/kernel"
	"github.com/archipelago-physics/archipelago/internal/collide/manifold"
	"github.com/archipelago-physics/archipelago/internal/collide/softshape"
	"github.com/archipelago-physics/archipelago/internal/collide/solid"
	"github.com/archipelago-physics/archipelago/internal/feature/character"
	"github.com/archipelago-physics/archipelago/internal/feature/joint"
	"github.com/archipelago-physics/archipelago/internal/feature/soft"
	"github.com/archipelago-physics/archipelago/internal/feature/vehicle"
	"github.com/archipelago-physics/archipelago/internal/state/body"
	"github.com/archipelago-physics/archipelago/internal/state/graph"
	"github.com/archipelago-physics/archipelago/internal/state/island"
	"github.com/archipelago-physics/archipelago/internal/state/link"
	"github.com/archipelago-physics/archipelago/internal/state/pair"
	"github.com/archipelago-physics/archipelago/internal/state/sim"
	"github.com/archipelago-physics/archipelago/internal/state/view"
)

// A field that carries over from step to step must be in snapshots (the image.go beside its struct) and
// in files (the file.go or cache.go). This test fails when one of these structs changes, until somebody
// has decided which kind its new field is.
func TestSnapshotsAndSavesKnowEveryField(t *testing.T) {
	for _, c := range []struct {
		value any
		// derived fields follow from others, or do not outlast a step.
		kept, derived string
	}{
		{new(sim.State), "Settings Catalog Steps InputsBegun Bodies Space Islands Pairs Links Features", "Graph Solver Kernels Pool Out Editing scene"},
		{new(components.Fluid), "Density Drag Flow", ""},
		{new(components.FluidSurface), "Point Normal Fluid", ""},
		{new(components.MassDistribution), "Center CenterAtOrigin Inertia Axes", ""},
		{new(sim.Settings), "Hz Substeps MaxSubsteps Iterations Gravity Sleep SleepSpeed SleepSpin SleepTime MaxSpeed HitSpeed", ""},
		{new(sim.Command), "ID Op at", "Queued Refused"},
		{new(character.Character), "ID Def Drift Pace Jump Knocked Placed Passing Ground Crush Squeeze Touches", ""},
		{new(character.Crush), "Body Normal", ""},
		{new(character.Touch), "Other Point Normal Gap Speed Impulse Load Material Part Leaf Collider", ""},
		{new(character.Ground), "Body Normal Velocity Height Material", ""},
		{new(vehicle.State), "ID Model Controls Dash Shifting Rolling Running Clutch Tracks Lean", ""},
		{new(vehicle.WheelState), "Reading Spring Stop Along Across Brake", ""},
		{new(vehicle.Reading), "Compression Steer Spin Angle Ground Load SlipRatio SlipAngle Point Normal Material", ""},
		{new(components.VehicleDef), "Wheels Torque Engine AntiRollBars Differentials Tracked MaxLean", ""},
		{new(soft.State), "ID Model Air Mean Squeeze", ""},
		{new(soft.Body), "State Particles Holds Partners Torn changed", "table holdOf extent speed form shape tethers surroundings solver"},
		{new(soft.Hold), "Body Vertex Point Slack", ""},
		{new(components.Air), "Wind Drag", ""},
		{new(softshape.Def), "Kind Vertices Triangles Tetrahedra Radius Stretch Shear Bend Pressure Young Poisson Tear SelfCollision", ""},
		{new(sim.Attached), "Member Serial Fat", "Shape idle"},
		{new(sim.Attachment), "Body Offset Collider", ""},
		{new(body.Slot), "ID Serial Kind Moving Searching Refinement Arriving", "Row Character"},
		{new(body.Columns), "Rigid Collider Pose Fat Velocity Load", "Identity Mass Extent Travel"},
		{new(island.Set), "All members unused", "Changed"},
		{new(island.Island), "NeedsSplit", "Size first"},
		{new(pair.Store), "All CachedPose Manifolds Classes Children Active incoming unused free retired unlisted", "Of index leaving pool labels merge lending batch history idle"},
		{new(pair.Pair), "A B ColliderA ColliderB Count Touching Cache", "First order Composite Sensor SensorIsB Listed"},
		{new(link.Table), "All Rows LastSerial", "Of Active Stale separated"},
		{new(link.Link), "ID Serial A B", "Class Holds Separates"},
		{new(manifold.Cache), "Axis Features", ""},
		{new(kernel.Pose), "Position Rotation", "Reach"},
		{new(kernel.FatBounds), "Min Max", "Padding"},
		{new(kernel.Velocity), "Linear Angular RestTime Carry", ""},
		{new(kernel.Load), "Force Torque", ""},
		{new(kernel.CachedPose), "Position Rotation Budget", ""},
		{new(kernel.Manifold), "Normal Radius Frame Material Report Tangent Twist Lambda Points Roll Count Belt LeafA LeafB MaterialA MaterialB", ""},
		{new(kernel.ManifoldPoint), "Anchor Offset", ""},
		{new(kernel.PairMaterial), "Friction Restitution Rolling Frozen", ""},
		{new(kernel.ContactReport), "Pushed Approach Separation Touching", ""},
		{new(kernel.Joint), "Force Torque Wedged Coordinate Locked Free", "AnchorA AnchorB FrameA FrameB BreakForce BreakTorque Drive"},
		{new(kernel.FreeMultipliers), "Spring Motor Friction Limit SwingLimit", ""},
		{new(solid.Description), "Kind Radius HalfHeight TopRadius HalfExtents Points Closed Mesh Heightfield Children Scale Soft", ""},
		{new(components.RigidBody), "Type Lock CCD NoGravity GravityScale Mass LinearDamping AngularDamping NoScan", ""},
		{new(components.Collider), "Shape Material Layer Ignore Sensor", ""},
		{new(components.Material), "Friction Restitution RollingResistance Density SurfaceVelocity FrictionRule RestitutionRule OneWay Editable", ""},
		{new(components.JointDef), "Type Collide FrameA FrameB Limit Swing Motor Spring Friction BreakForce BreakTorque Follow Ratio Over Curve", ""},
		{new(components.Spring), "Hertz DampingRatio MaxForce Target TargetRotation Stiffness Damping", ""},
		{new(components.JointAxis), "Free Limit Motor Spring Friction", ""},
		{new(graph.Linkage), "Axes Meshed Engaged Rope Bearing", "Class Order Ratio Over Curve Follows"},
		{new(graph.Axis), "Multipliers Coordinate", "Free Drive"},
		{new(components.Character), "Walk MaxSlope StepHeight Strength Mass", ""},
		{new(view.Record), "ID Tag Transform RigidBody Collider Gone Asleep", "dirty inGrid"},
		{new(view.Motion), "Velocity Previous MovedAt", "PoseFrom RotationFrom VelocityFrom PropertiesFrom"},
		{new(joint.Record), "Spec saved", ""},
		{new(character.Record), "Def Ground Crush", ""},
		{new(view.Event), "Kind Step A B Joint TagA TagB JointTag Colliders ColliderTags Contact", ""},
	} {
		structure, known := reflect.TypeOf(c.value).Elem(), strings.Fields(c.kept+" "+c.derived)
		for field := range structure.Fields() {
			if i := slices.Index(known, field.Name); i >= 0 {
				known = slices.Delete(known, i, i+1)
			} else if field.Name != "_" {
				t.Errorf("%v.%s is new: add it to snapshots and files if it outlasts a step, and then to this list", structure, field.Name)
			}
		}
		if len(known) > 0 {
			t.Errorf("%v no longer has %v", structure, known)
		}
	}
}
