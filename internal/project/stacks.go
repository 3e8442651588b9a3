package project

import "slices"

// LeaveToStack records all that a Resource Manager stack manages now, and that later runs must read it again.
func (l *Lock) LeaveToStack(id string, held []Unmanaged) {
	l.dropHeldBy(id)
	for _, u := range held {
		u.Stack = id
		l.Unmanaged = append(l.Unmanaged, u)
	}
	if !slices.Contains(l.Settings.SkipStates, id) {
		l.Settings.SkipStates = append(l.Settings.SkipStates, id)
	}
}

// TakeFromStack undoes LeaveToStack.
func (l *Lock) TakeFromStack(id string) {
	l.dropHeldBy(id)
	l.Settings.SkipStates = slices.DeleteFunc(l.Settings.SkipStates, func(skipped string) bool { return skipped == id })
}

func (l *Lock) dropHeldBy(id string) {
	l.Unmanaged = slices.DeleteFunc(l.Unmanaged, func(u Unmanaged) bool { return u.Stack == id })
}
