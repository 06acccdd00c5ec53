"""Classes and modules with several jobs. Each shape is written out in each deep language."""

from benchmarks.plant import Plant

# A member is its name, then the fields that it uses. One that ends in `()` is a call of a member.
SHAPES = {
    "clients with unlike names": """
        connect pool, execute pool, fetch_rows pool, roll_back pool,
        send_welcome mailer, notify_admin mailer, bounce mailer, digest mailer,
        resize canvas, crop canvas, watermark canvas, thumbnail canvas resize()""",
    "one logger for all": """
        log_in sessions logger, log_out sessions logger, refresh sessions logger, revoke sessions,
        charge gateway logger, refund gateway logger, capture gateway logger, void gateway logger,
        index_page engine logger, query engine logger, reindex engine index_page(), suggest engine,
        version""",
    "tables behind one connection": ", ".join(
        f"{verb}_{thing} db {thing}s"
        for thing in ("user", "order", "coupon", "review", "ticket", "banner")
        for verb in ("get", "create", "update", "delete")
    ),
    "tables with joins and strays": ", ".join(
        f"{verb}_{thing} {thing}s"
        for thing in ("author", "book", "loan", "branch", "fine", "event")
        for verb in ("find", "list", "save")
    )
    + ", list_books_by_author books authors, summary loans fines events, ping, health",
    "uneven jobs with helpers": """
        enqueue queue, dequeue queue, retry queue backoff(), backoff, drain queue dequeue(),
        peek queue, purge queue, cache_get entries, cache_put entries evict(), evict entries,
        translate catalog, pluralize catalog, locales catalog, close_all""",
    "three jobs and one that starts them": """
        parse_config options, reload_config options, dump_config options, override options,
        open_socket listener, accept listener, shut listener, address listener,
        count metrics, gauge metrics, timing metrics, export metrics,
        run parse_config() open_socket() count()""",
}
# The unit, a field, a member, a use of a field and a call.
CLASSES = {
    "python": (
        "class NameHub:\n    def __init__(self, parts):\n{fields}        del parts\n\n{members}",
        "        self.{0} = parts\n",
        "    def {0}(self, key):\n{1}        return key\n\n",
        "        self.{0}.send(key)\n",
        "        self.{0}(key)\n",
    ),
    "typescript": (
        "export class NameHub {{\n{fields}{members}}}\n",
        "  private {0} = new Set<string>();\n",
        "  {0}(key: string) {{\n{1}    return key;\n  }}\n",
        "    this.{0}.add(key);\n",
        "    this.{0}(key);\n",
    ),
    "go": (
        "type NameHub struct {{\n{fields}}}\n\n{members}",
        "\t{0} chan string\n",
        "func (h *NameHub) {0}(key string) {{\n{1}}}\n\n",
        "\th.{0} <- key\n",
        "\th.{0}(key)\n",
    ),
    "rust": (
        "pub struct NameHub {{\n{fields}}}\n\nimpl NameHub {{\n{members}}}\n",
        "    {0}: Vec<u8>,\n",
        "    pub fn {0}(&mut self, key: u8) {{\n{1}    }}\n",
        "        self.{0}.push(key);\n",
        "        self.{0}(key);\n",
    ),
}
MODULES = {
    "python": (
        "{fields}\n\n{members}",
        "{0} = []\n",
        "def {0}(key):\n{1}    return key\n\n\n",
        "    {0}.append(key)\n",
        "    {0}(key)\n",
    ),
    "typescript": (
        "{fields}\n{members}",
        "const {0} = new Set<string>();\n",
        "export function {0}(key: string) {{\n{1}  return key;\n}}\n\n",
        "  {0}.add(key);\n",
        "  {0}(key);\n",
    ),
}


def written(shape, forms):
    unit, field, member, use, call = forms
    members = [entry.split() for entry in shape.split(",")]
    fields = sorted({word for _, *used in members for word in used if not word.endswith("()")})

    def body(used):
        return "".join(call.format(w[:-2]) if w.endswith("()") else use.format(w) for w in used)

    return unit.format(
        fields="".join(map(field.format, fields)),
        members="".join(member.format(name, body(used)) for name, *used in members),
    )


def _as_module(language, shape):
    suffix = {"python": "py", "typescript": "ts"}[language]

    def plant(root, rng, word):
        (root / f"{word}.{suffix}").write_text(written(shape, MODULES[language]))
        return [f"{word}.{suffix}"]

    return plant


PLANTS = [
    *(
        Plant("god-unit", language, written(shape, forms))
        for language, forms in CLASSES.items()
        for shape in SHAPES.values()
    ),
    *(
        Plant("god-unit", language, _as_module(language, shape))
        for language in MODULES
        for shape in SHAPES.values()
    ),
]
