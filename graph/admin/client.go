package admin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/99designs/gqlgen/graphql"

	"github.com/routeslip/routeslip/engine/definition"
)

const deployMutation = `mutation($project: String!, $files: [FileInput!]!, $dryRun: Boolean!, $prune: Boolean!) {
	deploy(project: $project, files: $files, dryRun: $dryRun, prune: $prune) { changes schemaChanges tables { file key table } } }`

// Deploy sends files to the node at a base URL. If they are faulty, its error is definition.Faults.
func Deploy(ctx context.Context, base, token string, files []definition.File, dryRun, prune bool) (*DeployResult, error) {
	inputs := make([]FileInput, len(files))
	for i, f := range files {
		inputs[i] = FileInput{Name: f.Name, Content: string(f.Content), Path: graphql.OmittableOf(&f.Path), Project: graphql.OmittableOf(&f.Project), Alone: f.Alone}
	}
	body, err := json.Marshal(map[string]any{
		"query": deployMutation, "variables": map[string]any{"project": files[0].Project, "files": inputs, "dryRun": dryRun, "prune": prune},
	})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimRight(base, "/")+"/admin/graphql", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(token))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	var answer deployAnswer
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil || answer.Data.Deploy == nil && len(answer.Errors) == 0 {
		return nil, fmt.Errorf("%s answered %s, and not as a Routeslip node would", request.URL.Redacted(), response.Status)
	}
	return answer.Data.Deploy, answer.err()
}

type deployAnswer struct {
	Data   struct{ Deploy *DeployResult }
	Errors []struct {
		Message    string
		Extensions definition.Position
	}
}

func (a deployAnswer) err() error {
	var faults definition.Faults
	for _, e := range a.Errors {
		at := e.Extensions
		if at.File == "" {
			return errors.New(e.Message)
		}
		faults.Add(at, "%s", strings.TrimPrefix(e.Message, at.String()+": "))
	}
	return faults.Err()
}
