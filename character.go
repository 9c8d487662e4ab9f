package archipelago

// characterTracker ties the game's entities to characters.
type characterTracker struct{}
