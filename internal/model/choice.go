package model

// Choice is an object that --resource takes, with all that belongs to it.
// As the user typed it, it has only a Name, which may be an OCID.
type Choice struct {
	Type string `json:"type,omitempty"`
	// ID is the OCID. It is "" in a copy whose object has not been seen yet.
	ID string `json:"id,omitempty"`
	// Name, Compartment and Region recognise the object that takes its place once it is gone.
	Name        string `json:"name,omitempty"`
	Compartment string `json:"compartment,omitempty"`
	Region      string `json:"region,omitempty"`
	// HasNamesake means that another object had these three too, so they cannot identify a successor.
	HasNamesake bool `json:"has_namesake,omitempty"`
}

// AsTyped reports whether the choice has yet to be looked up.
func (c Choice) AsTyped() bool { return c.Type == "" }
