// Package gjk measures the distance between convex shapes and casts one against another, by the
// method of Gilbert, Johnson and Keerthi.
//
// A shape is anything with a Support method; see [Convex]. Flat shapes, segments and points are
// shapes too. [Distance] and [Within] find the nearest points, and [Cast] the first touch along a
// line. Package epa goes on where shapes overlap.
//
// Both shapes answer in one frame. Put its origin near the smaller one: results are then good to
// about a millionth of that shape's size, however large the other is. A rounded shape, such as a
// sphere or capsule, is fastest and most exact as its core (a point or segment), with the radius
// subtracted afterwards.
//
// Nothing here allocates, provided that the shapes are pointers to values already on the heap.
package gjk
