package scene

import (
	"maps"
	"strings"
)

const (
	cord        = `"type": "rope", "vertices": [[0,0,0], [1,0,0]]`
	square      = `"type": "cloth", "grid": {"size": [1, 1], "cells": [2, 2]}`
	fourCorners = `"vertices": [[0,0,0], [1,0,0], [0,1,0], [0,0,1]]`
	jelly       = `"type": "solid", "young": 1e4, ` + fourCorners
)

// withSoft has the rigid bodies a, and b from step 5, the soft body s, and further lists.
func withSoft(fields string, more ...string) string {
	return `{"bodies": [{"name": "a", "shape": ` + ball + `}, {"name": "b", "spawn": 5, "shape": ` + ball + `}], ` +
		strings.Join(append(more, `"softBodies": [{"name": "s", `+fields+`}]}`), ", ")
}

var softRefusals = map[string]string{
	withSoft(`"type": "clot"`):                                                 `(did you mean "cloth"?)`,
	withSoft(`"type": "rope"`):                                                 `softBodies[0]: the field "vertices" is missing`,
	withSoft(`"type": "rope", "vertices": [[0,0,0]]`):                          "softBodies[0]: rope: vertices has 1 entries",
	withSoft(`"type": "rope", "vertices": [[0,0,0], [0,0,0]]`):                 "rope: vertices 0 and 1 are 0 apart",
	withSoft(cord + `, "shear": 1`):                                            `has no field "shear"`,
	withSoft(cord + `, "stretch": 0`):                                          "softBodies[0].stretch: got 0",
	withSoft(cord + `, "bend": 1e13`):                                          "rope: bend is 1e+13",
	withSoft(cord + `, "tear": 101`):                                           "rope: tear is 101",
	withSoft(cord + `, "radius": 1e-9`):                                        "rope: radius is 1e-09",
	withSoft(cord + `, "drag": 1e9`):                                           "softBodies[0]: Air.Drag is 1e+09",
	withSoft(cord + `, "pinned": [2]`):                                         "softBodies[0].pinned[0]: there is no vertex 2: the shape has 2",
	withSoft(cord + `, "watch": [-1]`):                                         "softBodies[0].watch[0]: got -1",
	withSoft(cord + `, "watch": [1, 1]`):                                       "softBodies[0].watch[1]: vertex 1 is listed twice",
	withSoft(cord + `, "attach": [{"vertex": 0}]`):                             `attach[0]: the field "body" is missing`,
	withSoft(cord + `, "attach": [{"vertex": 0, "body": "s"}]`):                `attach[0].body: the body "s" is soft`,
	withSoft(cord + `, "attach": [{"vertex": 0, "body": "b"}]`):                `attach[0].body: the body "b" spawns after`,
	withSoft(cord + `, "pinned": [0], "attach": [{"vertex": 0, "body": "a"}]`): "attach[0].vertex: vertex 0 is held already",

	withSoft(`"type": "cloth"`): `"vertices" is missing`,
	withSoft(`"type": "cloth", "grid": {"size": [1, 1], "cells": [0, 1]}`):                  "grid.cells[0]: got 0",
	withSoft(`"type": "cloth", "grid": {"size": [1, 1], "cells": [512, 511]}`):              "grid: it has 262656 vertices: the limit is 262144",
	withSoft(square + `, "file": "a.obj"`):                                                  `softBodies[0].file: give either`,
	withSoft(square + `, "pressure": 1`):                                                    "pressure needs a closed mesh",
	withSoft(square + `, "pressure": 1e13`):                                                 "cloth: pressure is 1e+13",
	withSoft(`"type": "cloth", ` + fourCorners + `, "triangles": [[0,1,1]]`):                "triangle 0 is degenerate",
	withSoft(`"type": "cloth", ` + fourCorners + `, "triangles": [[0,1,2]], "pinned": [3]`): "vertex 3 is in none",

	withSoft(jelly): `give "tetrahedra", or a closed mesh and the "cell"`,
	withSoft(jelly + `, "triangles": [[0,1,2]]`):                    `give "tetrahedra", or a closed mesh and the "cell"`,
	withSoft(jelly + `, "triangles": [[0,1,2]], "cell": 0.1`):       "fill: it is open",
	withSoft(jelly + `, "tetrahedra": [[0,1,2,4]]`):                 "tetrahedra[0][3]: there is no vertex 4",
	withSoft(jelly + `, "tetrahedra": [[0,1,2,2]]`):                 "tetrahedron 0 is flat",
	withSoft(jelly + `, "tetrahedra": [[0,1,2,3]], "poisson": 0.5`): "softBodies[0].poisson: got 0.5",

	withSoft(cord, `"actions": [{"step": 1, "body": "s", "type": "static"}]`):                                                      "actions[0]: ",
	withSoft(cord, `"joints": [{"type": "ball", "a": "a", "b": "s", "anchor": [0,0,0]}]`):                                          `joints[0].b: the body "s" is soft`,
	withSoft(cord, `"vehicles": [{"body": "s"}]`):                                                                                  `vehicles[0].body: the body "s" is soft`,
	withSoft(cord+`, "spawn": 3, "attach": [{"vertex": 0, "body": "a"}]`, `"actions": [{"step": 1, "body": "a", "remove": true}]`): "actions[0].remove: softBodies[0] needs this body at step 3",
}

func init() { maps.Copy(refusals, softRefusals) }

// softSeeds are for the fuzzer to start from.
var softSeeds = []string{
	withSoft(cord + `, "bend": 0.1, "pinned": [0], "attach": [{"vertex": 1, "body": "a"}], "watch": [1]`),
	withSoft(square+`, "stretch": 50, "tear": 0.1, "wind": [9, 0, 0], "selfCollision": true`, `"actions": [{"step": 2, "body": "s", "impulse": [0, 1, 0]}]`),
	withSoft(jelly + `, "triangles": [[0,2,1], [0,1,3], [0,3,2], [1,2,3]], "cell": 0.4`),
}
