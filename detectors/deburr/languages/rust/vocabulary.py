"""Names from outside the workspace whose meaning is known. Any other may do anything."""

from string import ascii_uppercase

from deburr.core.wording import word_set

STANDARD_CRATES = word_set("std core alloc proc_macro test")

# Their arguments are ordinary code, and they name nothing that the call does not spell out.
PLAIN_MACROS = word_set(
    """assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne cfg column concat
    compile_error dbg env option_env eprint eprintln print println file format format_args line
    include_bytes include_str matches module_path panic stringify thread_local todo try
    unimplemented unreachable vec write writeln addr_of addr_of_mut pin ready
    trace debug info warn error log event span trace_span debug_span info_span warn_span error_span
    anyhow bail ensure eyre format_err json lazy_static bitflags select join try_join smallvec
    params"""
)
# They bring in code from a file that is not Rust source of the workspace, or may not be.
INCLUDING_MACROS = word_set(
    "include include_proto include_scaffolding query_file query_file_as query_file_scalar"
)
# They join pieces of names into new ones.
PASTING_MACROS = word_set("paste concat_idents format_ident")

# The compiler, a linker or a test harness uses what these mark.
ENTRY_ATTRIBUTES = word_set(
    """no_mangle export_name used link_section panic_handler global_allocator alloc_error_handler
    lang start proc_macro proc_macro_derive proc_macro_attribute macro_export"""
)
TEST_ATTRIBUTES = word_set("test bench rstest test_case quickcheck proptest wasm_bindgen_test")
# Their arguments name no code.
WORDLESS_ATTRIBUTES = word_set(
    """cfg allow expect warn deny forbid deprecated must_use inline cold repr non_exhaustive path
    track_caller target_feature should_panic ignore feature link link_name macro_use
    automatically_derived recursion_limit no_std no_main"""
)
# They neither register an item nor make others from it.
INERT_ATTRIBUTES = WORDLESS_ATTRIBUTES | word_set(
    """doc derive serde error command clap arg group value structopt schemars sqlx serde_as
    async_trait async_trait::async_trait instrument tracing::instrument async_recursion"""
)
TOOLS = ("rustfmt::", "clippy::", "diagnostic::", "rust_analyzer::")
INERT_DERIVES = word_set(
    """Clone Copy Debug Default Eq Hash Ord PartialEq PartialOrd Serialize Deserialize Error Display
    Parser Args Subcommand ValueEnum StructOpt JsonSchema FromRow"""
)
# The string after one of these keys is for people or for a file format.
TEXT_KEYS = word_set(
    """doc rename rename_all alias tag content name long short help about long_about long_help
    value_name default_value env feature since note reason"""
)

# Importing one of these brings no trait into scope.
STANDARD_TYPES = word_set(
    """Arc Rc Weak Box Cow Cell RefCell OnceCell LazyCell UnsafeCell Ref RefMut Pin PhantomData
    PhantomPinned Mutex MutexGuard RwLock RwLockReadGuard RwLockWriteGuard Condvar Barrier Once
    OnceLock LazyLock Sender SyncSender Receiver AtomicBool AtomicPtr AtomicUsize AtomicIsize
    AtomicU8 AtomicU16 AtomicU32 AtomicU64 AtomicI8 AtomicI16 AtomicI32 AtomicI64 Ordering Reverse
    Vec VecDeque LinkedList BinaryHeap HashMap HashSet BTreeMap BTreeSet Entry DefaultHasher
    RandomState String Option Result Duration Instant SystemTime UNIX_EPOCH Path PathBuf Component
    OsStr OsString CStr CString File OpenOptions DirEntry Metadata Permissions BufReader BufWriter
    Cursor ErrorKind SeekFrom Stdin Stdout Stderr Command Child Stdio ExitCode ExitStatus Output
    TcpListener TcpStream UdpSocket UnixListener UnixStream SocketAddr IpAddr Ipv4Addr Ipv6Addr
    Range RangeInclusive Bound ControlFlow Formatter Arguments Infallible TypeId Layout NonNull
    MaybeUninit ManuallyDrop NonZeroUsize NonZeroU32 NonZeroU64 Wrapping ParseIntError
    ParseFloatError Utf8Error FromUtf8Error Chars Peekable JoinHandle Context Poll Waker"""
)
OUTSIDE_TYPES = {
    **dict.fromkeys(("std", "core", "alloc", "tokio", "parking_lot"), STANDARD_TYPES),
    "anyhow": word_set("Error Result"),
    "axum": word_set("Router Json Extension Form Path Query State StatusCode HeaderMap Response"),
    "chrono": word_set("DateTime Duration Local NaiveDate NaiveDateTime NaiveTime Utc"),
    "once_cell": word_set("Lazy OnceCell"),
    "regex": word_set("Regex RegexBuilder Captures"),
    "reqwest": word_set("Client Response StatusCode Url"),
    "serde_json": word_set("Value Map Number"),
    "url": word_set("Url"),
    "uuid": word_set("Uuid"),
}

_READ = "read read_vectored read_to_end read_to_string read_exact read_buf by_ref bytes chain take"
# Everything that importing one of these traits lets the code call.
TRAIT_MEMBERS = {
    path: word_set(members)
    for path, members in {
        "std.io.Read": _READ,
        "std.io.Write": "write writeln write_vectored write_all write_fmt flush by_ref",
        "std.io.BufRead": "fill_buf consume read_until skip_until read_line split lines",
        "std.io.Seek": "seek seek_relative rewind stream_len stream_position",
        "std.fmt.Write": "write writeln write_str write_char write_fmt",
        "std.fmt.Debug": "fmt",
        "std.fmt.Display": "fmt",
        "std.hash.Hash": "hash hash_slice",
        "std.str.FromStr": "from_str",
        "std.error.Error": "source cause description provide",
        "anyhow.Context": "context with_context",
        "serde.Serialize": "serialize",
        "serde.Deserialize": "deserialize deserialize_in_place",
    }.items()
}

KEYWORDS = word_set(
    """as async await break const continue dyn else enum extern false fn for if impl in let loop
    match mod move mut pub ref return static struct trait true type unsafe use where while _"""
)
PRELUDE = (
    STANDARD_CRATES
    | PLAIN_MACROS
    | INERT_DERIVES
    # Type parameters.
    | frozenset(ascii_uppercase)
    | word_set(
        """Self Some None Ok Err Option Result Box String Vec drop size_of Send Sync Sized Unpin
        Drop Fn FnMut FnOnce AsRef AsMut From Into TryFrom TryInto Iterator IntoIterator Extend
        FromIterator DoubleEndedIterator ExactSizeIterator ToOwned ToString bool char str f32 f64
        i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize"""
    )
)
