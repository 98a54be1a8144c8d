package graph

import "net/http"

func (s *Server) addHooks(*http.ServeMux) {}
