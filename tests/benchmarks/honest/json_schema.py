from benchmarks.honest.recipe import Recipe, edits

_STEP = """
  traverseCombined(schema, callback, processed)
"""

RECIPES = [
    Recipe(
        "a lookup table",
        "complexity",
        "src/utils.ts",
        "traverse",
        edits(
            "@109-109\n[...]\n@122-123",
            _STEP,
            "@95-96",
            """
function traverseCombined(
@96-97
  processed: Set<LinkedJSONSchema>,
): void {
  for (const members of [schema.anyOf, schema.allOf, schema.oneOf]) {
    if (members) traverseArray(members, callback, processed)
  }
  for (const members of [schema.properties, schema.patternProperties]) {
    if (members) traverseObjectKeys(members, callback, processed)
  }
}

@95-96
""",
        ),
    ),
]
