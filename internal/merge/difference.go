package merge

// Difference is something that a plan or the folder would show, and that is not about one resource's values.
type Difference struct {
	Text string
	// Settled says that a sync removes it.
	Settled bool
}

// MarshalText makes a difference its sentence.
func (d Difference) MarshalText() ([]byte, error) { return []byte(d.Text), nil }
