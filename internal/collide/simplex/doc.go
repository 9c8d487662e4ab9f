// Package simplex is the machinery that packages gjk and epa share: points of the difference
// B − A of two convex shapes, the simplex of up to four of them, and the descent of that simplex
// towards the origin (Gilbert, Johnson and Keerthi, 1988).
//
// Support points arrive as float32 and everything after is float64. A difference of two support
// points is then exact, and a 1 cm shape can be resolved against a 10 km one.
package simplex
