package guard

import (
	"maps"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
)

var (
	readVerbs  = newVocabulary("get|list|search|find|fetch|lookup")
	writeVerbs = newVocabulary(
		"add|create|new|insert|append|put|set|save|saved|update|edit|patch|upsert|replace|rename|move|merge|sort|reorder",
		"delete|remove|destroy|clear|reset|purge|drop|archive|cancel|revoke|toggle|mark|assign|sync|import|upload|reindex|rebuild",
		"send|submit|publish|share|invite|join|leave|subscribe|unsubscribe|approve|pay|buy|claim|increment|lock|mutation|and|or")
	// filterFields are what a request for a list carries, as against a new record.
	filterFields = newVocabulary(
		"q|query|search|term|keywords?|filters?|where|sort|order|dir|direction|page|per|size|limit|offset|skip|take|cursor",
		"start|length|from|to|draw|columns|fields|csrf|csrfmiddlewaretoken|token")
	graphQLFields = newVocabulary("query|variables|operation|extensions|id|csrf|token")
	recordField   = regexp.MustCompile(`(?i)^(title|content|description|comment|message)$`)
	settingsPath  = regexp.MustCompile(`(?i)settings|preferences|config`)
	savingLabel   = regexp.MustCompile(`(?i)^\W*(save|create|add|update|send|post|publish)\b`)
)

// isRead reports whether the request plainly changes nothing.
func (r Request) isRead() bool {
	query := formCall(r.URL.Query())
	switch r.Method {
	case http.MethodGet, http.MethodHead, http.MethodOptions:
		isGraphQL, reads := query.graphQL()
		return (!isGraphQL || reads) && !writeVerbs.has(words(query["_method"])...)
	case http.MethodPost:
	default:
		return false
	}
	named := append(query.operations(), r.headerOperations()...)
	calls, decoded := r.calls()
	if savingLabel.MatchString(r.Pressed) {
		// Names can mislead, and the button said what it does.
		return decoded && !slices.ContainsFunc(calls, func(c call) bool { return !c.isGraphQLRead() })
	}
	if !decoded {
		// A binary body, as gRPC-Web sends: only the names can tell.
		return isProcedurePath(r.URL.Path) && allReadNames(named)
	}
	return !slices.ContainsFunc(calls, func(c call) bool { return !c.isRead(r.URL.Path, named) })
}

func (c call) isRead(urlPath string, named []string) bool {
	if isGraphQL, _ := c.graphQL(); isGraphQL {
		return c.isGraphQLRead()
	}
	if writeVerbs.has(words(path.Base(urlPath))...) || c.hasContent() {
		return false
	}
	if named = append(c.operations(), named...); len(named) > 0 {
		return allReadNames(named)
	}
	if isProcedurePath(urlPath) {
		return true
	}
	// "/api/list" and "/get-started" could as well make a list or sign someone up.
	last := words(strings.TrimSuffix(path.Base(urlPath), path.Ext(urlPath)))
	if len(last) == 0 || writeVerbs.has(words(urlPath)...) || settingsPath.MatchString(urlPath) {
		return false
	}
	if slices.Equal(last, []string{"list"}) && len(c) == 0 {
		return strings.HasSuffix(path.Dir(urlPath), "s")
	}
	return slices.Equal(last, []string{"search"}) ||
		readVerbs.has(last[0]) && filterFields.hasAll(slices.Collect(maps.Keys(c)))
}

func (c call) hasContent() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(c)), recordField.MatchString)
}

// isGraphQLRead is false for a query that travels with other data, as one that is being saved does.
func (c call) isGraphQLRead() bool {
	isGraphQL, reads := c.graphQL()
	return isGraphQL && reads && graphQLFields.hasAll(slices.Collect(maps.Keys(c)))
}

// graphQL reports whether the call holds a GraphQL document, and if so whether
// the document is free of mutations.
func (c call) graphQL() (isGraphQL, reads bool) {
	const maxTokens = 100_000
	if !strings.Contains(c["query"], "{") {
		return false, false
	}
	document, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: c["query"]}, maxTokens)
	if err != nil || len(document.Operations) == 0 {
		return false, false
	}
	return true, !slices.ContainsFunc(document.Operations, func(o *ast.OperationDefinition) bool { return o.Operation == ast.Mutation })
}

// procedureName matches getUser, ListOrders, get_user and user.list.
var procedureName = regexp.MustCompile(`^\w*([a-z][A-Z]|[a-z][_.][a-zA-Z])[\w.]*$`)

// isProcedurePath reports whether the path ends in the names of procedures that
// read. tRPC joins a batch with commas.
func isProcedurePath(urlPath string) bool {
	names := strings.Split(path.Base(urlPath), ",")
	return allReadNames(names) && !slices.ContainsFunc(names, func(name string) bool { return !procedureName.MatchString(name) })
}

func allReadNames(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return !isReadName(name) })
}

// isReadName reports whether an operation's own name, without its namespace,
// begins with a verb that reads: orders.list but not list.add or mailingList.
func isReadName(name string) bool {
	if name == http.MethodGet || strings.Contains(name, " ") {
		return false // a form's data, not the name of an operation
	}
	own := words(name[strings.LastIndexAny(name, "./:")+1:])
	return len(own) > 0 && readVerbs.has(own[0]) && !writeVerbs.has(words(name)...)
}
