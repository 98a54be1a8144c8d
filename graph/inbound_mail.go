package graph

import "net"

func (s *Server) takeMail(net.Listener) (stop func()) { return func() {} }
