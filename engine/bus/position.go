package bus

// Start returns the cursor that the subscription follows the log from. It must be called before Next.
func (s *Subscription) Start() Cursor { return s.cursor }
