package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/joho/godotenv"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	yamlFile   = "peruse.yaml"
	dotenvFile = ".env"
)

// readText reads a file in the encoding that its byte-order mark names. A
// missing file is empty, and so is a folder: .env is often a Python virtualenv.
func readText(dir, name string) (string, error) {
	path := filepath.Join(dir, name)
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return "", nil
	}
	content, err := os.ReadFile(path)
	if err == nil {
		content, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
	}
	if err != nil {
		return "", fmt.Errorf("cannot read %s (%w); fix its permissions or run peruse from another folder", name, err)
	}
	if slices.Contains(content, 0) {
		return "", fmt.Errorf("%s is not plain text; save it as UTF-8", name)
	}
	return string(content), nil
}

func (s *Settings) fromYAML(dir string, table []setting) (layer, error) {
	content, err := readText(dir, yamlFile)
	if err != nil {
		return nil, err
	}
	found, lines := layer{}, map[string]int{}
	for decoder := yaml.NewDecoder(strings.NewReader(content)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return found, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s is not valid YAML (%s); write one `name: value` a line, with quotes around a value that has a colon",
				yamlFile, strings.TrimPrefix(err.Error(), "yaml: "))
		}
		root := document.Content[0]
		if root.Kind != yaml.MappingNode && root.ShortTag() != "!!null" {
			return nil, fmt.Errorf("%s line %d is not a setting; write one `name: value` a line", yamlFile, root.Line)
		}
		for pair := range slices.Chunk(root.Content, 2) {
			key, node := pair[0], pair[1]
			where := fmt.Sprintf("%q in %s line %d", key.Value, yamlFile, key.Line)
			row, err := settingFor(key.Value, where, table)
			if err != nil {
				return nil, err
			}
			if first, twice := lines[row.name]; twice {
				return nil, fmt.Errorf("%s repeats line %d; keep one of them", where, first)
			}
			lines[row.name] = key.Line
			if row.name == personasName && node.Kind == yaml.MappingNode {
				if s.Defined, err = definePersonas(node); err != nil {
					return nil, err
				}
				continue
			}
			texts, ok := scalars(node, row.field.list)
			if !ok {
				return nil, fmt.Errorf("%s cannot be a list or a map; use %s", where, row.field.want)
			}
			found.add(row.name, value{Origin: yamlOrigin, Where: where}, texts...)
		}
	}
}

func settingFor(key, where string, table []setting) (setting, error) {
	var names []string
	for _, row := range table {
		if row.answersTo(key) {
			return row, nil
		}
		names = append(names, row.name)
	}
	if name := nearest(strings.ToLower(key), names); name != "" {
		return setting{}, fmt.Errorf("%s is not a setting; did you mean %s?", where, name)
	}
	return setting{}, fmt.Errorf("%s is not a setting; remove it, or use a name from `peruse run --help`", where)
}

// scalars gives the text of a single value, or of each in a list.
func scalars(node *yaml.Node, list bool) (texts []string, ok bool) {
	switch {
	case node.Kind == yaml.AliasNode:
		return scalars(node.Alias, list)
	case node.ShortTag() == "!!null":
		return nil, true
	case node.Kind == yaml.ScalarNode:
		return []string{node.Value}, true
	case node.Kind != yaml.SequenceNode || !list:
		return nil, false
	}
	for _, item := range node.Content {
		text, ok := scalars(item, false)
		if !ok {
			return nil, false
		}
		texts = append(texts, text...)
	}
	return texts, true
}

// nearest returns the name of which word looks like a slip, if there is one.
func nearest(word string, names []string) string {
	best, limit := "", 3
	for _, name := range names {
		if distance := levenshtein.ComputeDistance(word, name); distance < limit {
			best, limit = name, distance
		}
	}
	return best
}

// variables holds the environment or a .env file, by upper-case name.
type variables map[string]value

func readEnviron(environ []string) variables {
	found := variables{}
	for _, entry := range environ {
		name, text, _ := strings.Cut(entry, "=")
		found[strings.ToUpper(name)] = value{Texts: []string{text}, Origin: environmentOrigin, Where: name + " in the environment"}
	}
	return found
}

func readDotenv(dir string) (variables, error) {
	content, err := readText(dir, dotenvFile)
	if err != nil {
		return nil, err
	}
	// Without a last line break, godotenv takes a line with no "=" for a value.
	parsed, err := godotenv.Unmarshal(content + "\n")
	// The file is mostly the app's own, and then its dialect is not our business.
	if err != nil && strings.Contains(strings.ToUpper(content), variablePrefix) {
		// godotenv's error quotes the rest of the file, secrets included.
		return nil, fmt.Errorf("%s line %d cannot be read; write it as NAME=value, and close any quotes", dotenvFile, brokenLine(content))
	}
	found := variables{}
	for name, text := range parsed {
		if strings.HasPrefix(text, "# ") { // godotenv's reading of `NAME= # a comment`
			text = ""
		}
		where := fmt.Sprintf("%s in %s line %d", name, dotenvFile, lineOf(name, content))
		found[strings.ToUpper(name)] = value{Texts: []string{text}, Origin: dotenvOrigin, Where: where}
	}
	return found, nil
}

// brokenLine is the line after the longest beginning of a .env file that parses.
func brokenLine(content string) int {
	lines := strings.SplitAfter(content, "\n")
	for n := len(lines) - 1; n > 0; n-- {
		if _, err := godotenv.Unmarshal(strings.Join(lines[:n], "")); err == nil {
			return n + 1
		}
	}
	return 1
}

// lineOf is the last line of a .env file that sets name, as the last one counts.
func lineOf(name, content string) int {
	before := regexp.MustCompile(`(?ms)\A.*^[ \t]*(?:export[ \t]+)?` + regexp.QuoteMeta(name) + `[ \t]*[=:]`).FindString(content)
	return 1 + strings.Count(before, "\n")
}

// settings picks out peruse's variables. An unknown one that looks like a slip
// is an error. Any other gets a note, as it may belong to another version.
func (v variables) settings(table []setting) (found layer, notes []string, err error) {
	found = layer{}
	rows := map[string]setting{}
	for _, row := range table {
		if row.variable != "" {
			rows[variablePrefix+row.variable] = row
		}
	}
	for _, name := range slices.Sorted(maps.Keys(v)) {
		given := v[name]
		if row, ok := rows[name]; ok {
			found.add(row.name, value{Origin: given.Origin, Where: given.Where}, given.Texts...)
			continue
		}
		if !strings.HasPrefix(name, variablePrefix) {
			continue
		}
		if meant := nearest(name, slices.Sorted(maps.Keys(rows))); meant != "" {
			return nil, nil, fmt.Errorf("%s is not a setting; did you mean %s?", given.Where, meant)
		}
		notes = append(notes, fmt.Sprintf("%s is not a setting and has no effect; %s.", given.Where, insteadOf(name, table)))
	}
	return found, notes, nil
}

// insteadOf says what to do about a variable that is named like a flag.
func insteadOf(variable string, table []setting) string {
	for _, row := range table {
		switch {
		case !row.answersTo(variable):
		case row.variable != "":
			return "use " + variablePrefix + row.variable
		default:
			return "pass --" + row.name
		}
	}
	return "remove it"
}
