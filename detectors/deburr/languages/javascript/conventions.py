"""Code that frameworks and tools reach with no import, and what a path says of a file's zone.

Globs count from the folder of the nearest `package.json`. A table applies to a package that
depends on its key, or lies inside one that does.
"""

import re

from deburr.core.facts import Import
from deburr.core.settings import Convention
from deburr.core.zone import Zone
from deburr.languages.module_system import ImportRisk
from deburr.languages.packages import Packages
from deburr.languages.resolver import Origin

ANY_PACKAGE = ""


def _files(*globs: str) -> Convention:
    return Convention(files=globs)


def _at_top(*globs: str) -> Convention:
    return _files(*(f"/{{,src/}}{glob}" for glob in globs))


_FILE_ROUTES = _files("**/routes/**", "**/app/{root,routes,entry.*}.*")
_NUXT_FOLDERS = "components,composables,layouts,middleware,modules,pages,plugins,server,utils"

# These files start an application.
APPLICATIONS = {
    "next": _files(
        "**/app/**/{page,layout,template,loading,error,global-error,not-found,default,route}.*",
        "**/app/**/{global-not-found,forbidden,unauthorized,sitemap,robots,manifest}.*",
        "**/app/**/{icon,apple-icon,opengraph-image,twitter-image}*.*",
        "/{,src/}pages/**",
        "/{,src/}{middleware,proxy,instrumentation,instrumentation-client,mdx-components}.*",
    ),
    "nuxt": _files(
        f"/{{,src/,app/,layers/*/}}{{{_NUXT_FOLDERS},shared,store,stores}}/**",
        "/{,src/,app/}{app,error,router.options}.*",
    ),
    "@sveltejs/kit": _files("+*.*", "/src/{hooks*,service-worker*,params/**}"),
    "astro": _at_top("pages/**", "middleware*", "actions/index.*", "content/config.*"),
    "@remix-run/react": _FILE_ROUTES,
    "@react-router/dev": _FILE_ROUTES,
    "@tanstack/router-plugin": _FILE_ROUTES,
    "@tanstack/react-start": _at_top("routes/**", "{router,client,server,start}.*"),
    "@solidjs/start": _at_top("routes/**", "{app,entry-*,middleware}.*"),
    "@builder.io/qwik": _at_top("routes/**", "{root,entry.*}.*"),
    "gatsby": _at_top("{pages,templates,api}/**", "gatsby-*.*", "html.*"),
    "@docusaurus/core": _at_top("{pages,theme}/**", "sidebars*.*"),
    "expo-router": _at_top("app/**"),
    "expo": _files("/{App,index}.*"),
    "react-native": _files("/index.*"),
    "react-scripts": _files("/src/{index,setupTests,setupProxy,service-worker}.*"),
    "@vue/cli-service": _files("/src/main.*"),
    "@angular/core": _files("/src/{main*,polyfills,test}.*", "**/environments/**"),
    "@nestjs/core": _files("**/src/main.*"),
    "webpack": _files("/src/index.*"),
    "nitropack": _files("/{,server/}{api,routes,middleware,plugins,utils}/**"),
    "ember-source": _files("/{app,addon,config}/**"),
    "@adonisjs/core": _files("/{app,start,config,database,providers,commands}/**"),
    "@adonisjs/fold": _files("**/{app,start,config,database}/**"),
    "@strapi/strapi": _files("/{config,src}/**"),
    "@fastify/autoload": _files("**/{routes,plugins}/**"),
    "firebase-functions": _at_top("index.*"),
    "convex": _files("**/convex/**"),
    "wxt": _at_top("{entrypoints,components,composables,hooks,utils}/**"),
    "plasmo": _at_top("{popup,options,background,content,newtab,sidepanel,tabs}*"),
    "vercel": _files("/api/**", "/middleware.*"),
    "@vercel/node": _files("/api/**"),
    "wrangler": _files("/functions/**"),
    ANY_PACKAGE: _files("**/supabase/functions/*/index.*", "**/netlify/{,edge-}functions/**"),
}

# Tools load these, or a server hands them out.
TOOLS = {
    ANY_PACKAGE: _files(
        "*.{config,conf,setup}.*",
        "*.d.{ts,mts,cts}",
        ".*rc.*",
        "{gulpfile,Gulpfile,Gruntfile,knexfile,dangerfile,plopfile,.pnpmfile}*.*",
        "**/{*migrations,seeds,seeders,public,static,.github,.vitepress,.vuepress,.husky}/**",
        "**/prisma/seed.*",
        "{sw,service-worker,firebase-messaging-sw}.*",
    ),
    "vitest": _files("vitest.{workspace,projects}.*"),
    "jest": _files("setupTests.*", "jest-preset.*"),
    "config": _files("/config/*"),
    "@oclif/core": _at_top("{commands,hooks}/**"),
    "@trigger.dev/sdk": _files("**/trigger/**"),
    "next-intl": _at_top("i18n.*", "i18n/request.*"),
    "unplugin-vue-components": _files("**/components/**"),
    "unplugin-auto-import": _files("**/{composables,hooks,stores,store,utils}/**"),
    "unplugin-vue-router": _at_top("pages/**"),
    "vite-plugin-pages": _at_top("{pages,layouts}/**"),
}

# Hosts and file routers read these, whether or not a table above knows the framework.
HOSTED_NAMES = (
    *("GET", "POST", "PUT", "PATCH", "DELETE", "handler", "loader", "onRequest*"),
    *("getServerSideProps", "getStaticProps", "getStaticPaths"),
)

_ZONES = [
    (zone, re.compile(pattern, re.VERBOSE))
    for zone, pattern in [
        (
            Zone.GENERATED,
            r"""^(?!(?:.*/)?(?:src|app|pages)/)(?:.*/)?(?:dist(?:-\w+)?|dev-dist|build|out|coverage)/
            | [.-](?:min|bundle|gen|generated|chunk)\.\w+$ | _pb\.\w+$ | (?:^|/)\.pnp\.
            | \.[\da-f]{12,20}\.js$ | (?:^|/)static/(?:admin|rest_framework)/js/
            | /integrations/supabase/types\.ts$""",
        ),
        # A library's release, such as `static/d3-3.2.2/d3.js` or `public/jquery-3.6.0.js`.
        (Zone.VENDORED, r"(?:^|/)(?:static|public|assets|www)/.*[a-z\d]-\d+\.\d+\.\d+\b"),
        (
            Zone.TEST,
            r"""(?:^|/)(?:__\w+__|tests?|spec|e2e|cypress|playwright|test-d|test-utils)/
            | (?:^|[/._-])(?:test|spec|cy|e2e|test-d|bench)\.\w+$""",
        ),
        (
            Zone.EXAMPLE,
            r"(?:^|/)(?:examples?|samples?|bench(?:marks?)?|\.storybook)/ | \.stor(?:y|ies)\.\w+$"
            r"| \.example\.\w+$",
        ),
    ]
]
_LOADED_FOR_EFFECT = re.compile(
    r".*\.(?:s?css|sass|less|styl)|.*(?:polyfill|shim|register|/auto$|/config$|reflect-metadata).*"
    r"|colors|should|zone\.js|core-js.*|bootstrap|jquery.*|express-async-errors|server-only"
)
# Loading these does nothing but define their exports.
_INERT = re.compile(
    r"""(?:react|next|vue|svelte|lodash|date-fns|@radix-ui|@mui|@heroicons|@tanstack|@angular
    |@nestjs|@testing-library|@types|lucide|framer-motion|recharts|zod|axios|express|uuid|clsx|vitest
    |drizzle|chalk|wouter|sonner|jsonwebtoken|bcrypt|cors|rxjs|typescript)(?:[-/.\w]*)
    | (?:tailwind-merge|class-variance-authority|cmdk|embla-carousel-react|nanoid|zustand|motion
    |jose|pinia|swr|@supabase/ssr)(?:/.*)?""",
    re.VERBOSE,
)
_IGNORES_METHODS = re.compile(
    r"(?:node:)?(?:fs|path|os|url|assert|crypto|process|child_process)(?:/\w+)?"
)
PACKAGES = Packages(
    is_inert=lambda module, standard: standard or bool(_INERT.fullmatch(module)),
    ignores_methods=lambda module, standard: bool(_IGNORES_METHODS.fullmatch(module)),
)


def zone_of(path: str) -> Zone | None:
    return next((zone for zone, pattern in _ZONES if pattern.search(path)), None)


def import_risk(found: Import, origin: Origin) -> ImportRisk:
    if origin is Origin.WORKSPACE:
        return ImportRisk.NONE
    if _LOADED_FOR_EFFECT.fullmatch(found.module):
        return ImportRisk.KNOWN_EFFECT
    inert = origin is Origin.STANDARD or _INERT.fullmatch(found.module)
    return ImportRisk.NONE if inert else ImportRisk.UNKNOWN
