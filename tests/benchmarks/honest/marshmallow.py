from benchmarks.honest.recipe import Recipe, edits, rewritten

_SCHEMA, _FIELDS = "src/marshmallow/schema.py", "src/marshmallow/fields.py"

RECIPES = [
    rewritten(
        "early returns",
        _SCHEMA,
        "Schema._run_validator",
        """
@769-789
            error_store.store_error(err.messages, self._data_key(err.field_name), index=index)

    def _data_key(self, field_name: str) -> str:
        if field_name == SCHEMA:
            return SCHEMA
        field_obj = self.fields.get(field_name, self.declared_fields.get(field_name))
        if field_obj and field_obj.data_key is not None:
            return field_obj.data_key
        return field_name
""",
    ),
    rewritten(
        "extraction",
        _SCHEMA,
        "Schema._init_fields",
        """
@978-1020
        self._check_collisions(load_fields, dump_fields)
@1046-1049

    @staticmethod
    def _check_collisions(load_fields, dump_fields) -> None:
@1021-1045
""",
    ),
    rewritten(
        "merged branches",
        _SCHEMA,
        "Schema._invoke_field_validators",
        """
@1120-1138
                items = enumerate(data) if many else [(None, data)]
                for index, item in items:
                    self._validate_item(item, index, field_name, do_validate, data_key, error_store)

    def _validate_item(self, item, index, field_name, validate, data_key, error_store):
        try:
            value = item[self.fields[field_name].attribute or field_name]
        except KeyError:
            return
        index = index if self.opts.index_errors else None
        result = self._call_and_store(
            validate, value, field_name=data_key, error_store=error_store, index=index
        )
        if result is missing:
            item.pop(field_name, None)
""",
    ),
    Recipe(
        "one step of extraction",
        "complexity",
        _SCHEMA,
        "Schema._deserialize",
        edits(
            "@654-654\n[...]\n@664-664",
            "                d_kwargs = self._nested_options(partial, field_name)",
            "@686-687\n[...]\n@701-701",
            """
            if unknown != EXCLUDE:
                self._take_unknown(data, ret_d, unknown, error_store, index, index_errors)
        return ret_d

    @staticmethod
    def _nested_options(partial, field_name):
        if not is_collection(partial):
            return {} if partial is None else {"partial": partial}
        prefix = f"{field_name}."
        return {"partial": [f.removeprefix(prefix) for f in partial if f.startswith(prefix)]}

    def _take_unknown(self, data, ret_d, unknown, error_store, index, index_errors):
        @687-700
""",
        ),
    ),
    rewritten(
        "early returns",
        _FIELDS,
        "Nested.schema",
        """
@524-526
        if self._schema:
            return self._schema
        @528-537
        if isinstance(nested, Schema):
            self._adopt(nested)
            return self._schema
        @553-568
        return self._schema

    def _adopt(self, nested: Schema) -> None:
        @539-551
""",
    ),
    rewritten(
        "extraction",
        _FIELDS,
        "Mapping._deserialize",
        """
@1631-1638
        keys = self._deserialize_keys(value, errors, kwargs)
        result = self._deserialize_values(value, keys, errors, kwargs)
@1667-1671

    def _deserialize_keys(self, value, errors, kwargs):
@1640-1648
        return keys

    def _deserialize_values(self, value, keys, errors, kwargs):
@1651-1666
        return result
""",
    ),
    rewritten(
        "extraction",
        "src/marshmallow/error_store.py",
        "merge_errors",
        """
@28-47
            return _merge_dicts(errors1, errors2)
@55-60


def _merge_dicts(first, second):
    return first | {
        key: merge_errors(first[key], value) if key in first else value
        for key, value in second.items()
    }
""",
    ),
]
