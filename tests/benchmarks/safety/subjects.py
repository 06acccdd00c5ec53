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

GROUPS = {"tuning": TUNING}
