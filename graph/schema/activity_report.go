package schema

func (b *builder) activityReport() {}
