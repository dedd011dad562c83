package source_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/peruse/peruse/internal/inert/inerttest"
	"github.com/peruse/peruse/internal/source"
)

func TestTheFunctionAroundAPlaceIsNamedAsTheEngineWould(t *testing.T) {
	for code, want := range map[string]string{
		"function total(a) {\n  if (a) { for (const b of a) { b.§x } }\n}":                     "total",
		"export async function load<T>({ id }: Props, f = g()): Promise<T> {\n  id.§x\n}":      "load",
		"function outer() {\n  const inner = () => 1\n  function other() {}\n  a.§x\n}":        "outer",
		"const Cart: FC<Props> = ({ a }) => {\n  // a {\n  s = '{' + \"(\"\n  return f(a.§x)}": "Cart",
		"function Cart() { return <p>Don't <b onClick={() => set(a.§x)}>isn't</b></p> }":       "onClick",
		"function Cart() { return <b onClick={() => set(1)}>{a.§x}</b> }":                      "Cart",
		"const save = async (e) =>\n  send(1, e.§x)":                                           "save",
		"function f() { rows.map((row) => row.§x) }":                                           "",
		"function f() { useEffect(function () { a.§x }) }":                                     "",
		"function f() { g(() => 1, a.§x) }":                                                    "f",
		"class A { render() { return { a: b.§x } } }":                                          "render",
		"one.onclick = function () { a.§x }":                                                   "one.onclick",
		"const api = { get: id => { a.§x } }":                                                  "get",
		"a.§x":                                                                                 "",
	} {
		before, _, _ := strings.Cut(code, "§")
		line, column := strings.Count(before, "\n")+1, len(before)-strings.LastIndex(before, "\n")
		if got := source.Enclosing(strings.Split(strings.Replace(code, "§", "", 1), "\n"), line, column); got != want {
			t.Errorf("got %q, want %q, in:\n%s", got, want, code)
		}
	}
}

func TestAnyPlaceInAnyTextHasANameFromItOrNone(t *testing.T) {
	inerttest.Check(t, func(t *rapid.T) {
		code := "function f() {" + inerttest.Text().Draw(t, "text") + "a => {"
		name := source.Enclosing(strings.Split(code, "\n"), rapid.IntRange(-1, 4).Draw(t, "line"), rapid.IntRange(-1, 99).Draw(t, "column"))
		if !strings.Contains(code, name) {
			t.Errorf("got %q", name)
		}
	})
}
