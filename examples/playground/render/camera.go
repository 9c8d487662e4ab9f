package render

import (
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/archipelago-physics/archipelago/examples/playground/game"
	"github.com/archipelago-physics/archipelago/geom"
)

// Camera orbits the avatar.
type Camera struct {
	Yaw, Pitch float32 // rad: it looks along +Z at zero, and down for a positive pitch

	target   geom.Vec3
	distance float32
	placed   bool
}

// NewCamera returns one that looks along the level.
func NewCamera() Camera { return Camera{Pitch: 0.25} }

// Turn adds to the angles.
func (c *Camera) Turn(yaw, pitch float32) {
	c.Yaw, c.Pitch = c.Yaw+yaw, mgl32.Clamp(c.Pitch+pitch, 0, 1.3)
}

// Follow moves it after the avatar, and swings it behind a car that is under way.
func (c *Camera) Follow(g *game.Game, frame time.Duration) {
	ease := func(rate float32) float32 {
		if !c.placed {
			return 1
		}
		return 1 - geom.Exp(-rate*float32(frame.Seconds()))
	}
	at, reach := g.Physics.Interpolated(g.Avatar()).Position.AddScaled(up, 0.9), float32(7)
	if g.Player.Driving {
		state, _ := g.Physics.Vehicle(g.Car)
		reach = 9
		c.Yaw += ease(min(geom.Abs(state.Speed)/3, 3)) * geom.Atan2(geom.SinCos(g.Heading()-c.Yaw))
	}
	// A character rises onto a stair at once, so its height is followed more gently.
	height := c.target.Y + ease(8)*(at.Y-c.target.Y)
	c.target = c.target.Lerp(at, ease(20))
	c.target.Y = height
	free := max(g.Sight(at, c.back(), reach+0.4)-0.4, 0.5)
	c.distance, c.placed = min(free, c.distance+ease(4)*(free-c.distance)), true
}

func (c *Camera) back() geom.Vec3 {
	return geom.AxisAngle(up, c.Yaw).Mul(geom.AxisAngle(across, c.Pitch)).Rotate(geom.V(0, 0, -1))
}

func (c *Camera) eye() geom.Vec3 { return c.target.AddScaled(c.back(), c.distance) }

// matrix takes the world to clip space.
func (c *Camera) matrix(aspect float32) mgl32.Mat4 {
	return mgl32.Perspective(mgl32.DegToRad(52), aspect, near, far).Mul4(mgl32.LookAtV(vec(c.eye()), vec(c.target), vec(up)))
}

func vec(v geom.Vec3) mgl32.Vec3 { return mgl32.Vec3{v.X, v.Y, v.Z} }
