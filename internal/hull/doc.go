// Package hull builds convex hulls and answers the narrow phase's questions about them.
package hull
