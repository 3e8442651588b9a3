package discover

import "sync"

// memo computes each key's value once, while other callers wait for it.
type memo[K comparable, V any] struct{ values sync.Map }

func (m *memo[K, V]) get(key K, compute func() V) V {
	stored, ok := m.values.Load(key)
	if !ok {
		stored, _ = m.values.LoadOrStore(key, sync.OnceValue(compute))
	}
	value, _ := stored.(func() V)
	return value()
}

// each runs f for every element at once. The API's gates set the real pace.
func each[T any](all []T, f func(int, T)) {
	var wait sync.WaitGroup
	for i, v := range all {
		wait.Go(func() { f(i, v) })
	}
	wait.Wait()
}
