package store

type databases struct{}

func (*databases) close() {}

type joined struct{}
