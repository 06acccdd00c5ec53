"""The projects of the safety benchmark, by group. `toolchains.py` says what each field means."""

from benchmarks.safety.releases import debian, debian_dev, npm, pypi
from benchmarks.safety.toolchains import Go, Python, Rust, Script

# deburr's rules are developed on these.
TUNING = (
    # Its random input is not seeded, and can make a lexer backtrack for ever.
    Python("pygments", pypi, "pygments==2.19.1", "pygments/*.py pygments/lexers/[!_]*.py",
           "tests --ignore tests/contrast -k 'not test_random_input'"),
    Python("bandit", pypi, "bandit==1.8.3", "bandit/**/*.py", "tests",
           "testtools==2.7.2 testscenarios==0.5.0 fixtures beautifulsoup4 GitPython sarif-om "
           "jschema-to-python setuptools"),
    Python("rich", debian, "rich=13.3.1-1", "rich/[!_]*.py", "tests",
           "attrs==22.2.0 pygments==2.14.0",
           # It logs its caller's locals.
           demos=("python examples/log.py | grep Deadpool",)),
    Python("cookiecutter", pypi, "cookiecutter==2.6.0", "cookiecutter/*.py", "--no-cov tests",
           "pytest-cov==6.0.0 pytest-mock freezegun click==8.1.8"),
    Python("mkdocs", pypi, "mkdocs==1.6.1", "mkdocs/*.py mkdocs/[cs]*/*.py mkdocs/utils/*.py",
           "-o python_files=*_tests.py mkdocs/tests --ignore mkdocs/tests/livereload_tests.py",
           "babel click==8.1.8 markdown==3.7"),
    Python("markdown", pypi, "markdown==3.7", "markdown/**/*.py", "tests", "pyyaml"),
    Python("pycodestyle", pypi, "pycodestyle==2.10.0", "pycodestyle.py", "testsuite"),
    Python("pycparser", pypi, "pycparser==2.22",
           "pycparser/c_[glp]*.py pycparser/plyparser.py pycparser/ast_transforms.py", "tests"),
    Python("autojump", debian, "autojump=22.5.1-1.1", "bin/autojump_[dmu]*.py", "tests", "mock",
           application=True),
    Script("fastify", npm, "fastify@5.3.2", "fastify.js lib/[a-bd-z]*[!r].js",
           "node --test --test-reporter tap --test-concurrency 1 test/internals/*.test.js",
           "proxyquire@2 simple-get@4 fastify-plugin@5 fluent-json-schema@6 split2@4 undici@6 "
           "@sinonjs/fake-timers@11"),
    Script("resolve", npm, "resolve@1.22.10", "lib/*.js", "tape test/[!s]*.js test/s[hu]*.js",
           "tape@5.9.0 tmp@0.0.31 object-keys@1 array.prototype.map@1 semver@6 mkdirp@0.5 "
           "mv@2 copy-dir@1 rimraf@2"),
    Script("json-schema-to-typescript", npm, "json-schema-to-typescript@15.0.4", "src/*.ts",
           "tsc --noEmit --incremental false",
           "typescript@5.4.5 @types/is-glob@4 @types/js-yaml@4 @types/minimist@1 "
           "@types/cli-color@2 @types/lodash@4.17.7 @types/node@20.12.7"),
    Go("gojq", debian_dev, "golang-github-itchyny-gojq-dev=0.12.11-1",
       "cli/*.go compiler.go execute.go func.go query.go", "./...",
       "golang-github-google-go-cmp-dev golang-github-itchyny-timefmt-go-dev "
       "golang-github-mattn-go-isatty-dev golang-github-mattn-go-runewidth-dev "
       "golang-gopkg-yaml.v3-dev"),
    Go("cobra", debian, "golang-github-spf13-cobra=1.6.1-1", "*.go doc/*.go", "./...",
       "golang-github-spf13-pflag-dev golang-github-cpuguy83-go-md2man-v2-dev "
       "golang-gopkg-yaml.v3-dev"),
    Rust("hexyl", debian, "rust-hexyl=0.8.0-2", "src/**/*.rs", needs="librust-hexyl-dev"),
    Rust("regex-syntax", debian_dev, "librust-regex-syntax-dev=0.6.27-1",
         "src/*.rs src/ast/*.rs src/hir/**/*.rs", "--lib"),
)  # fmt: skip

# Chosen after the rules were finished. If a rule is changed for one, move it to the list above.
HELD_OUT = (
    Python("yamllint", pypi, "yamllint==1.35.1", "yamllint/**/*.py", "tests"),
    Python("pelican", pypi, "pelican==4.10.2", "pelican/*.py pelican/plugins/*.py",
           "-o addopts= pelican/tests", "markdown==3.7 typogrify beautifulsoup4 lxml"),
    Python("black", pypi, "black==24.8.0", "src/black/*.py src/blib2to3/**/*.py",
           "tests --ignore tests/test_blackd.py", "click==8.1.8"),
    Python("fire", pypi, "fire==0.7.0",
           "fire/core.py fire/completion.py fire/helptext.py fire/inspectutils.py fire/trace.py",
           "fire", "mock hypothesis levenshtein"),
    Script("qs", npm, "qs@6.13.0", "lib/*.js", "tape test/parse.js test/stringify.js test/utils.js",
           "tape@5.9.0 iconv-lite@0.5 safer-buffer@2 mock-property@1 has-symbols@1 for-each@0.3 "
           "has-override-mistake@1 has-property-descriptors@1 object-inspect@1 "
           "es-value-fixtures@1"),
    Script("find-my-way", npm, "find-my-way@9.3.0", "index.js lib/**/*.js",
           "node --test --test-reporter tap --test-concurrency 1 test/*.test.js",
           "proxyquire@2 rfdc@1"),
    Go("chroma", debian_dev, "golang-github-alecthomas-chroma-dev=0.10.0-3",
       "*r.go regexp.go style.go formatters/html/html.go lexers/internal/api.go", "./...",
       "golang-github-dlclark-regexp2-dev golang-github-stretchr-testify-dev"),
    Go("goldmark", debian, "golang-github-yuin-goldmark=1.5.4-1",
       "parser/[a-p]*[!t].go renderer/html/html.go extension/table.go", "./..."),
    Rust("semver", debian_dev, "librust-semver-dev=1.0.14-1", "src/[deip]*.rs", "--tests",
         "librust-serde-dev"),
    Rust("xml-rs", debian_dev, "librust-xml-rs-dev=0.8.3-1+b5", "src/**/*.rs",
         "--test event_reader --test event_writer --test streaming",
         "librust-lazy-static-dev librust-doc-comment-dev"),
)  # fmt: skip

GROUPS = {"tuning": TUNING, "held-out": HELD_OUT}
