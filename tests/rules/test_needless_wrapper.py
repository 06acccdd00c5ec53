from support.annotated import check


def test_python():
    check('''
        import json
        import re
        WORD = re.compile("a")
        def _parse(text, *rest, **options):  # <- needless-wrapper _parse
            return json.loads(text, *rest, **options)
        def parse(text):
            return json.loads(text)
        def _swapped(a, b):
            return divmod(b, a)
        def _defaulted(a, b=2):
            return divmod(a, b)
        def _documented(text):
            """Tests replace this."""
            return json.loads(text)
        def _latest(text):  # <- needless-wrapper _latest
            """Loads the latest text."""
            return json.loads(text)
        def _load(text):
            """Hook: tests patch this to load a fake."""
            return json.loads(text)
        def _is_word(text):
            return WORD.match(text)
        def _key(text):
            return len(text)
        class Store:
            def _put(self, item):  # <- needless-wrapper Store._put
                self.save(item=item)
            def save(self, item):
                self._put(item)
        print(_parse("1"), parse("1"), _swapped(1, 2), _defaulted(1), _documented("1"))
        print(_load("1"), _latest("1"), _is_word("a"), sorted([], key=_key), Store().save(1))
    ''')


def test_other_languages():
    check("""
        #- main.ts
        const load = async (id: string) => await fetch(id);  // <- needless-wrapper load
        const toNumber = (text: string) => parseInt(text);
        function isName(x: unknown): x is string {
          return Array.isArray(x);
        }
        console.log(load("1"), ["1"].map(toNumber), isName(1));
        #- go.mod
        module m
        #- main.go
        package main
        import "strings"
        type label string
        func join(parts []string, gap string) string {  // <- needless-wrapper join
        \treturn strings.Join(parts, gap)
        }
        func (l label) Trim(cut string) string { return strings.Trim(cut) }
        func toLabel(s string) label { return label(s) }
        func main() { println(toLabel(join(nil, "")).Trim("")) }
        #- src/main.rs
        fn larger(a: u8, b: u8) -> u8 {  // <- needless-wrapper larger
            std::cmp::max(a, b)
        }
        fn main() { larger(1, 2); }
    """)
