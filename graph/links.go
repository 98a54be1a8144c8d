package graph

import "net/http"

func (s *Server) addLinks(*http.ServeMux) {}
