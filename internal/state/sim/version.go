package sim

// Version names the simulation's results. Raise it with every release whose steps give other bits
// than the last one's: recordings carry it, to explain why their hashes differ.
const Version = 1
