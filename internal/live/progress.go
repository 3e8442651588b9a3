package live

// Progress hears how a run is going. It is safe for concurrent use.
type Progress interface {
	// Start begins a phase, such as "Listing the tenancy". Phases may overlap.
	Start(name string) Phase
	// Say tells the user something that should not wait for the result.
	Say(text string)
}

// Phase is one stage of a run.
type Phase interface {
	// Expect adds to the number of things to do.
	Expect(n int)
	// Advance counts things as done.
	Advance(n int)
	End()
}
