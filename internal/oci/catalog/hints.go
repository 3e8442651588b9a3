package catalog

// Hint suggests cheaply that a tenancy uses a type which few tenancies have, and which Search does not index.
type Hint struct {
	List *List
	// Counts picks the items that are a hint. Without it, every item is.
	Counts func(*Item) bool
}

func (l *List) onHints(hints ...Hint) *List {
	l.Hints = hints
	return l
}

// beside makes a call in each compartment that holds an item of another list.
func beside(other *List, c Call) *List {
	c.Args = []string{"CompartmentId={compartmentId}"}
	return under(other, c)
}
