package viewer_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/archipelago-physics/archipelago"
	"github.com/archipelago-physics/archipelago/components"
	"github.com/archipelago-physics/archipelago/geom"
	"github.com/archipelago-physics/archipelago/viewer"
)

// choose returns the body after the given one, or for "0" the one nearest to a point.
func (g *game) choose(after string, near geom.Vec3) string {
	var outcome struct{ Body string }
	g.must(json.Unmarshal(g.post("action", fmt.Sprintf(`{"do":"drive","body":%q,%s}`, after, aim(geom.V(0, 20, 20), near, ""))), &outcome))
	return outcome.Body
}

// press holds keys for some frames.
func (g *game) press(body, keys string, frames int) header {
	h := g.look(header{}, 0, "")
	for range frames {
		h = g.look(h, 0, fmt.Sprintf(`,"keys":{"body":%q%s}`, body, keys))
		g.frame()
	}
	return h
}

func TestKeysDriveEachKindOfVehicle(t *testing.T) {
	for name, change := range map[string]func(*components.VehicleDef){
		"automatic": nil,
		"manual":    func(d *components.VehicleDef) { d.Engine.Manual = true },
		"direct":    func(d *components.VehicleDef) { d.Engine, d.Torque = components.Engine{}, 1500 },
	} {
		g := newGame(t, archipelago.Config{}, viewer.Options{})
		g.widen()
		car := g.addCar(geom.V(-10, 0.7, 0), change)
		g.run(20)
		body := g.choose("0", geom.Vec3{})
		g.press(body, `,"shift":1`, 1)
		h := g.press(body, `,"forward":1,"right":1`, 60)
		// Facing +Z, right is −X.
		if at := g.Transform(car).Position; at.Z < 0.5 || at.X > -10.1 || !h.Drivable || !strings.Contains(h.Pilot.Text, "km/h") {
			t.Errorf("%s: the car is at %v, and the dashboard says %+v", name, at, h.Pilot)
		}
		g.press(body, "", 20)
		if state, _ := g.Vehicle(car); state.Controls.Throttle != 0 || state.Controls.Steer != 0 {
			t.Errorf("%s: with the keys up, the controls are %+v", name, state.Controls)
		}
		g.must(g.Drive(car, components.Controls{Brake: 1}))
		g.press(body, "", 3)
		if state, _ := g.Vehicle(car); state.Controls.Brake != 1 {
			t.Errorf("%s: idle keys have turned the game's controls into %+v", name, state.Controls)
		}
	}
}

func TestKeysWalkAsTheCameraSees(t *testing.T) {
	g := newGame(t, archipelago.Config{}, viewer.Options{})
	g.widen()
	walker := g.addWalker(geom.V(10, 0.92, 0))
	g.addCar(geom.V(-10, 0.7, 0), nil)
	g.run(10)
	body := g.choose("0", geom.V(9, 0, 0))
	if next := g.choose(body, geom.Vec3{}); next == body || g.choose(next, geom.Vec3{}) != body {
		t.Errorf("after %s comes %s, and then not the first again", body, next)
	}
	g.press(body, fmt.Sprintf(`,"forward":1,"yaw":%v`, math.Pi/2), 30)
	g.press(body, "", 10)
	if at := g.Transform(walker).Position; geom.Abs(at.X-8.5) > 0.15 || geom.Abs(at.Z) > 0.01 {
		t.Errorf("half a second along −X has led to %v", at)
	}
	if h := g.press(body, `,"jump":true`, 15); g.Transform(walker).Position.Y < 1.5 || !strings.Contains(h.Pilot.Text, "in the air") {
		t.Errorf("a jump has led to %v, and the dashboard says %+v", g.Transform(walker).Position, h.Pilot)
	}
	g.must(g.Remove(walker))
	if h := g.press(body, `,"forward":1`, 2); h.Pilot != nil {
		t.Errorf("a removed character has the dashboard %+v", h.Pilot)
	}
}
