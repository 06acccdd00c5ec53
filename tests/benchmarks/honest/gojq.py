from benchmarks.honest.recipe import Recipe, edits, rewritten

_FAILURE = "\t\treturn inputFailure(err, i.fname, i.ir, i.offset, &i.line, &i.err)"
_DRAIN = "\ti.ir.drain(&i.offset, &i.line)"

RECIPES = [
    rewritten(
        "early returns",
        "func.go",
        "funcFromEntries",
        """
@391-397
\t\tentry, ok := v.(map[string]interface{})
\t\tif !ok {
\t\t\treturn &funcTypeError{"from_entries", v}
\t\t}
\t\tkey, err := entryKey(entry)
\t\tif err != nil {
\t\t\treturn err
\t\t}
\t\tif w[key], ok = entry["value"]; !ok {
\t\t\tw[key] = entry["Value"]
\t\t}
@425-427

func entryKey(entry map[string]interface{}) (string, error) {
\tfor _, name := range []string{"key", "Key", "name", "Name"} {
\t\tfound := entry[name]
\t\tif key, ok := found.(string); ok {
\t\t\treturn key, nil
\t\t} else if found != nil && found != false {
\t\t\treturn "", &objectKeyNotStringError{found}
\t\t}
\t}
\treturn "", &objectKeyNotStringError{nil}
}
""",
    ),
    rewritten(
        "merged branches",
        "func.go",
        "sliceString",
        """
@1034-1052
\treturn v[byteOffset(v, start):byteOffset(v, end)]
}

func byteOffset(text string, runes int) int {
\tfor offset := range text {
\t\tif runes--; runes < 0 {
\t\t\treturn offset
\t\t}
\t}
\treturn len(text)
}
""",
    ),
    rewritten(
        "extraction",
        "cli/flags.go",
        "formatFlags",
        """
@161-188
\t\t\tsb.WriteString(operands(flag, val.Field(i).Kind(), tag))
@203-211

func operands(flag string, kind reflect.Kind, tag reflect.StructTag) string {
\t_, positional := tag.Lookup("positional")
\tswitch {
\tcase kind == reflect.Bool:
\t\treturn " "
\tcase kind == reflect.Map && strings.HasSuffix(flag, "file"):
\t\treturn " name file"
\tcase kind == reflect.Map:
\t\treturn " name value"
\tcase positional:
\t\treturn ""
\t}
\treturn "="
}
""",
    ),
    Recipe(
        "merged copies",
        "duplicate-code",
        "cli/inputs.go",
        "jsonInputIter.Next",
        edits(
            "@91-92\n[...]\n@111-111",
            f"""
@91-91
{_FAILURE}
\t}}
{_DRAIN}
@110-111

func inputFailure(
\terr error, name string, ir *inputReader, read int64, at *int, kept *error,
) (interface{{}}, bool) {{
\tif *kept = err; err == io.EOF {{
\t\treturn nil, false
\t}}
\tvar offset *int64
\tvar line *int
\tif bad, ok := err.(*json.SyntaxError); ok {{
\t\tbad.Offset -= read
\t\toffset, line = &bad.Offset, at
\t}}
\t*kept = &jsonParseError{{name, ir.getContents(offset, line), *at, err}}
\treturn *kept, true
}}

func (ir *inputReader) drain(offset *int64, line *int) {{
\tif ir.buf == nil || ir.buf.Len() < 16*1024 {{
\t\treturn
\t}}
\t*offset += int64(ir.buf.Len())
\t*line += bytes.Count(ir.buf.Bytes(), []byte{{'\\n'}})
\tir.buf.Reset()
}}
""",
            "@276-278\n[...]\n@296-296",
            f"@276-277\n{_FAILURE}\n\t}}\n{_DRAIN}\n@296-296",
        ),
    ),
]
