import random

import pytest

from deburr.core.source import Source
from deburr.languages.registry import source_language
from deburr.rules.extractor import new_extractor
from support.annotated import check

SAMPLES = {
    "a.py": """
        import json
        class Store:
            def addItem(self, item):
                breakpoint()
                # self.items.sort()

            # def old(self):
            #     return self.items

            def _put(self, item):
                self.save(item)
            def load(self):
                try:
                    self.read()
                except Exception:
                    pass
        # print("done")
        maxRetries = 3
        def is_paid(order):
            # TODO: ask the bank
            return True
        def test_big(n):
            if n > 9:
                return True
            return False
    """,
    "a.ts": """
        const load = (id) => fetch(id);
        class order_line {
          add_item() {
            debugger;
            try { this.read(); } catch {}
          }
          // console.log("between");
          private put(item) { this.save(item); }
          // this.items.sort();
        }
        /* const old = load("1"); */
        it("adds", () => {
          const item_count = load(1) ? true : false;
        });
    """,
    "a.rs": """
        impl Store {
            fn addItem(&self) {
                dbg!(self);
            }
            // let old = self.items.len();
        }
        mod tests {
            #[test]
            // Slow.
            fn prints() {
                println!("{}", 1);
            }
        }
    """,
}


@pytest.mark.parametrize("path", SAMPLES)
def test_an_open_document_gives_what_a_cold_scan_gives(path):
    rng, language = random.Random(path), source_language(path)
    original = [line[8:] for line in SAMPLES[path].split("\n")]
    kept, lines, compared = new_extractor(language), original, 0
    for _ in range(300):
        edited, at = list(lines), rng.randrange(len(lines))
        renamed = edited[at].replace("Store", "Shop(Base)").replace("order", "cart")
        edited[at : at + 1] = rng.choice([[], [renamed], [rng.choice(original), edited[at]]])
        source = Source("\n".join(edited).encode())
        facts = kept(source)
        assert facts == new_extractor(language)(source), source.data.decode()
        compared += bool(facts.matches)
        lines = original if facts.problem or len(edited) < 5 else edited
    assert compared > 100


def test_a_minified_file_is_searched_for_secrets_alone():
    check("#- main.js\n" + "try{run()}catch(e){};debugger;" * 60, also=("debug-leftover",))
