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
	"github.com/routeslip/routeslip/engine/directory/staff"
)

const (
	deployMutation = `mutation($project: String!, $files: [FileInput!]!, $dryRun: Boolean!, $prune: Boolean!) {
	result: deploy(project: $project, files: $files, dryRun: $dryRun, prune: $prune) { changes schemaChanges tables { file key table } } }`
	staffMutation = `mutation($list: String!, $people: [StaffInput!]!, $dryRun: Boolean!, $prune: Boolean!, $force: Boolean!) {
	result: staffLoad(list: $list, people: $people, dryRun: $dryRun, prune: $prune, force: $force) { changes added changed disabled missing kept risk } }`
)

// Deploy sends files to the node at a base URL. If they are faulty, its error is definition.Faults.
func Deploy(ctx context.Context, base, token string, files []definition.File, dryRun, prune bool) (*DeployResult, error) {
	inputs := make([]FileInput, len(files))
	for i, f := range files {
		inputs[i] = FileInput{Name: f.Name, Content: string(f.Content), Path: graphql.OmittableOf(&f.Path), Project: graphql.OmittableOf(&f.Project), Alone: f.Alone}
	}
	return send[DeployResult](ctx, base, token, deployMutation, map[string]any{"project": files[0].Project, "files": inputs, "dryRun": dryRun, "prune": prune})
}

// LoadStaff sends a list to the node at a base URL. If rows are bad, its error is staff.Faults.
func LoadStaff(ctx context.Context, base, token string, l staff.Load) (*staff.Plan, error) {
	return send[staff.Plan](ctx, base, token, staffMutation, map[string]any{"list": l.List, "people": l.People, "dryRun": l.DryRun, "prune": l.Prune, "force": l.Force})
}

func send[T any](ctx context.Context, base, token, mutation string, variables map[string]any) (*T, error) {
	body, err := json.Marshal(map[string]any{"query": mutation, "variables": variables})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimRight(base, "/")+"/admin/graphql", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(token))
	request.Header.Set("Expect", "100-continue") // so that a refusal is heard before a large body is sent
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	var answer struct {
		Data   struct{ Result *T }
		Errors refusals
	}
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil || answer.Data.Result == nil && len(answer.Errors) == 0 {
		return nil, fmt.Errorf("%s answered %s, and not as a Routeslip node would", request.URL.Redacted(), response.Status)
	}
	return answer.Data.Result, answer.Errors.err()
}

type refusals []struct {
	Message    string
	Extensions struct {
		definition.Position
		Row int
	}
}

func (all refusals) err() error {
	var faults definition.Faults
	var rows staff.Faults
	for _, e := range all {
		switch at := e.Extensions; {
		case at.File != "":
			faults.Add(at.Position, "%s", strings.TrimPrefix(e.Message, at.String()+": "))
		case at.Row != 0:
			rows = append(rows, staff.Fault{Row: at.Row, Message: strings.TrimPrefix(e.Message, staff.Fault{Row: at.Row}.String())})
		default:
			return errors.New(e.Message)
		}
	}
	if rows != nil {
		return rows
	}
	return faults.Err()
}
