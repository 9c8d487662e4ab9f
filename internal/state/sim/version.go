package sim

// Version names the simulation's results and the layout of its cache in files. Raise it in every
// release that changes either: another version drops a save's cache, and follows a recording's keyframes.
const Version = 4
