package store

import "github.com/riverqueue/river"

func (e *effects) addNotifications(*river.Workers, map[string]river.QueueConfig) {}
