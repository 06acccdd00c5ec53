"""The names that a browser, a server runtime, a test runner or the compiler gives every file."""

import re

LANGUAGE = """
    Array ArrayBuffer Awaited BigInt Blob Boolean Buffer Date Error Event Exclude Extract File
    FormData Function Headers Infinity Intl Iterable JSON Map Math NaN NonNullable Number Object
    Omit Parameters Partial Pick Promise Proxy RangeError Readonly ReadonlyArray Record Reflect
    RegExp Request Required Response ReturnType Set String Symbol TypeError URL URLSearchParams
    Uint8Array WeakMap WeakSet __dirname __filename arguments clearInterval clearTimeout console
    decodeURIComponent document encodeURIComponent exports fetch globalThis import isFinite isNaN
    localStorage module navigator parseFloat parseInt process require setInterval setTimeout
    structuredClone window
"""
_VALUES = """
    undefined new this super global self eval escape unescape encodeURI decodeURI atob btoa crypto
    performance queueMicrotask reportError setImmediate clearImmediate gc alert confirm prompt print
    open close closed stop focus blur scroll scrollTo scrollBy scrollX scrollY location history
    screen screenX screenY screenTop screenLeft name status event length origin top parent opener
    frames frameElement sessionStorage indexedDB caches cookieStore customElements postMessage
    addEventListener removeEventListener dispatchEvent getComputedStyle getSelection matchMedia
    innerWidth innerHeight outerWidth outerHeight pageXOffset pageYOffset devicePixelRatio
    isSecureContext crossOriginIsolated visualViewport speechSynthesis scheduler trustedTypes
    navigation orientation external createImageBitmap importScripts clients registration skipWaiting
    registerProcessor registerPaint sampleRate currentTime currentFrame moveTo moveBy resizeTo
    resizeBy describe it test expect suite before after context specify setup teardown assert should
    fail pending spyOn jest vi vitest jasmine mocha chai sinon cy browser page device element by
    waitFor xit fit xdescribe fdescribe xtest bench expectTypeOf assertType intrinsic chrome google
    gapi gtag ga fbq dataLayer grecaptcha ethereum wx uni figma kakao d3 io ace monaco bootstrap
    firebase define jQuery angular moment axios gsap marked hljs mermaid lucide tailwind defineProps
    defineEmits defineExpose defineModel defineOptions defineSlots withDefaults acquireVsCodeApi
    awslambda
"""
_PATTERNS = re.compile(r"""
    [$_].* | on[a-z]+ | (webkit|moz|ms)[A-Z]\w* | (request|cancel)(AnimationFrame|IdleCallback)
  | (before|after)(Each|All) | show\w+Picker
  | (HTML|SVG|DOM|CSS|IDB|RTC|WebGL2?|XML|Canvas|Offscreen)[A-Z]\w*
  | (Keyboard|Mouse|Pointer|Touch|Wheel|Drag|Focus|Input|Submit|Clipboard|Close|Error|Progress
    |Storage|PopState|HashChange|BeforeUnload|Animation|Transition|UI)Event
  | (Intersection|Mutation|Resize)Observer\w* | (Request|Response|Headers|Body|Event)Init
  | (Readable|Writable)Stream\w* | RegExp(Match|Exec)Array | Readonly(Map|Set) | (Async)?Generator
  | (Async)?Iter(able|ator)\w* | Promise(Like|\w+Result) | Media(Stream|Recorder|Query|Device)\w*
  | (Big)?(Uint|Int|Float)\d+\w*Array
""", re.VERBOSE)  # fmt: skip
# The platforms have thousands of capitalised names. Projects use these for their own things too.
_CAPITALISED = """
    React ReactDOM JSX Image Audio Option Text Comment Node Element Document Window Worker Range
    Selection Notification Location History Storage Cache Screen Navigator Performance Permissions
    Plugin Report Request Animation Attr Credential Crypto Lock Clipboard Touch Highlight Keyboard
    Scheduler Sensor WebSocket EventSource EventTarget CustomEvent MessageChannel MessageEvent
    AbortController AbortSignal TextEncoder TextDecoder ReadableStream WritableStream
    TransformStream Iterator Observable Temporal ResizeObserver PerformanceObserver DOMParser
    DOMException AggregateError BroadcastChannel CSS Chart Stripe Cypress Deno Bun Vue THREE Swal
    Sentry ArrayLike AudioContext BlobPart Capitalize ConstructorParameters DataTransfer DataView
    EventListener FileList FileReader ImageData InstanceType Lowercase NodeJS NodeList NodeListOf
    PropertyKey ReferenceError RequestInfo SyntaxError ThisType Uppercase URIError WeakRef
"""
_KNOWN = frozenset(f"{LANGUAGE} {_VALUES} {_CAPITALISED}".split())


def is_global(name: str) -> bool:
    return name in _KNOWN or bool(_PATTERNS.fullmatch(name))
