"""What outside packages do implicitly: the methods that they call, and their effects on import."""

import re

_STANDARD = """
    Error Unwrap Is As Temporary Timeout String GoString Format Scan
    Len Less Swap Push Pop Lock Unlock Deadline Done Err Value AfterFunc
    Read ReadAt ReadByte ReadRune ReadFrom UnreadByte UnreadRune Peek Seek Close CloseWrite
    Write WriteAt WriteByte WriteString WriteTo Flush FlushError Reset
    Open Stat Lstat ReadDir Readdir ReadFile ReadLink Glob Sub
    Name Size Mode ModTime IsDir Sys Type Info Signal Gname Uname
    MarshalJSON UnmarshalJSON MarshalJSONTo UnmarshalJSONFrom IsZero GobEncode GobDecode
    MarshalText UnmarshalText AppendText MarshalBinary UnmarshalBinary AppendBinary
    MarshalXML UnmarshalXML MarshalXMLAttr UnmarshalXMLAttr Token
    Set Get Put IsBoolFlag Enabled Handle WithAttrs WithGroup LogValue Level
    ServeHTTP RoundTrip Header WriteHeader Hijack CloseNotify CloseIdleConnections CancelRequest
    EnableFullDuplex Cookies SetCookies PublicSuffix Start Next
    Accept Addr Network LocalAddr RemoteAddr SetDeadline SetReadDeadline SetWriteDeadline
    SyscallConn Control ConnectionState
    ReadRequestHeader ReadRequestBody ReadResponseHeader ReadResponseBody WriteRequest WriteResponse
    Begin BeginTx Commit Rollback Prepare PrepareContext Exec ExecContext Query QueryContext
    Connect Driver OpenConnector Ping ResetSession IsValid NumInput Columns ColumnConverter
    CheckNamedValue ConvertValue LastInsertId RowsAffected HasNextResultSet NextResultSet
    ColumnTypeDatabaseTypeName ColumnTypeLength ColumnTypeNullable ColumnTypePrecisionScale
    ColumnTypeScanType Compose Decompose
    Sum Sum32 Sum64 BlockSize Clone Encrypt Decrypt CryptBlocks XORKeyStream Seal NonceSize Overhead
    Sign SignMessage Public HashFunc Equal Int63 Uint64 Seed Generate
    Params IsOnCurve Add Double ScalarMult ScalarBaseMult
    At Bounds ColorModel ColorIndexAt RGBA RGBA64At SetRGBA64 Opaque Convert Draw Quantize
    Visit Pos End Import ImportFrom
"""
# Of encoders, loggers and mappers that are handed values of any type, at any depth.
_POPULAR = """
    MarshalYAML UnmarshalYAML MarshalTOML UnmarshalTOML MarshalCSV UnmarshalCSV
    MarshalBSON UnmarshalBSON MarshalBSONValue UnmarshalBSONValue MarshalCBOR UnmarshalCBOR
    MarshalMsgpack UnmarshalMsgpack EncodeMsgpack DecodeMsgpack MarshalGQL UnmarshalGQL
    MarshalFlag UnmarshalFlag UnmarshalParam JSONSchema JSONSchemaExtend
    MarshalLogObject MarshalLogArray MarshalZerologObject MarshalZerologArray MarshalLog
    Cause StackTrace GRPCStatus ExitCode ProtoMessage ProtoReflect DeepCopyObject
    TableName GormDataType GormDBDataType GormValue AfterFind BeforeSave AfterSave
    BeforeCreate AfterCreate BeforeUpdate AfterUpdate BeforeDelete AfterDelete
    BeforeApply AfterApply BeforeResolve
"""
KNOWN_METHODS = frozenset((_STANDARD + _POPULAR).split())

# Standard packages that call any exported method of what they are given.
REFLECTIVE = re.compile(r"net/rpc(/jsonrpc)?")
TEMPLATES = re.compile(r"(text|html)/template")
# Loading one registers a codec, a hash, a handler or a database driver.
REGISTERING = re.compile(
    r"""image/(gif|jpeg|png) | golang\.org/x/image/(bmp|tiff|webp) | expvar | net/http/pprof
    | crypto/(md5|sha\d+) | golang\.org/x/crypto/(md4|ripemd160|sha3|blake2[bs])
    | .*/(pq|mysql|stdlib|godror|[\w-]*(sqlite3?|mssqldb|duckdb|oci8)|clickhouse-go)(/v\d+)?
    | .*/(drivers?|dialects?|plugins?|autoload)/[\w./-]+ | google\.golang\.org/grpc/encoding/\w+""",
    re.VERBOSE,
)
# Loading one of these registers nothing.
INERT = re.compile(
    r"""golang\.org/x/(?!image)[\w/]+ | gopkg\.in/yaml\.v\d | go\.uber\.org/zap
    | github\.com/(pkg/errors | google/(uuid|go-cmp/cmp) | stretchr/testify/\w+ | sirupsen/logrus
      | spf13/(cobra|pflag|viper) | gin-gonic/gin | go-chi/chi[\w/]* | gorilla/(mux|websocket))""",
    re.VERBOSE,
)
LISTS_METHODS = ("MethodByName", "NumMethod")
