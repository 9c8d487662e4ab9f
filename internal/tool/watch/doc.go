// Package watch is the viewer's server and its page.
//
// A page asks for one frame at a time. Its request waits in a mailbox until the game's goroutine
// next calls Update, which draws into the request's own buffers; the handler's goroutine then
// makes the meshes and does the writing. So a slow page simply asks less often, and a closed one
// not at all. The request says which meshes and scenery the page has, so the server keeps nothing
// for each page. A stream pushed at the page would need a queue, and a rule for dropping frames.
//
// On the handler's goroutines:
//   - guard.go: who may ask
//   - handler.go, request.go: routes, and the checks on what they are sent
//   - encode.go, mesh.go, skin.go: a frame's bytes
//
// On the game's goroutine, by way of mailbox.go:
//   - session.go: the world on show, and the page's actions
//   - capture.go, scenery.go, history.go, canvas.go, models.go: drawing a frame
//   - key.go, keepers.go, framing.go: what colours mean, what keeps islands awake, where the camera should look
//   - sight.go, mouse.go, pinch.go, throw.go: what the pointer is on, dragging and throwing
//   - pilot.go: driving and walking by keyboard
//
// The page is in _page/src. The underscore keeps Go's tools out of the node_modules beside it.
package watch
