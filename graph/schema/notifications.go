package schema

func (b *builder) notifications() {}
