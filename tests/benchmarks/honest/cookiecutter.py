from benchmarks.honest.recipe import rewritten

RECIPES = [
    rewritten(
        "early returns",
        "cookiecutter/generate.py",
        "apply_overwrites_to_context",
        '''
@53-65
        if isinstance(context_value, list) and not in_dictionary_variable:
            _choose(context, variable, overwrite)
@93-101


def _choose(context, variable, overwrite):
    """Apply an overwrite to a choice or multi-choice variable."""
    choices = context[variable]
    if isinstance(overwrite, list):
        if not set(overwrite).issubset(choices):
            message = "{} provided for multi-choice variable {}, but valid choices are {}"
            raise ValueError(message.format(overwrite, variable, choices))
        context[variable] = overwrite
        return
    if overwrite not in choices:
        message = "{} provided for choice variable {}, but the choices are {}."
        raise ValueError(message.format(overwrite, variable, choices))
    # The first item is the default.
    choices.remove(overwrite)
    choices.insert(0, overwrite)
''',
    ),
    rewritten(
        "extraction",
        "cookiecutter/generate.py",
        "generate_files",
        """
@289-349
            copy_dirs, render_dirs = _split_dirs(root, dirs, context)
            _copy_dirs(root, copy_dirs, project_dir, context, env)
@379-398
                    _copy_file(infile, project_dir, context, env)
@407-427


def _split_dirs(root, dirs, context):
    @350-365
    return copy_dirs, render_dirs


def _copy_dirs(root, copy_dirs, project_dir, context, env):
    @367-378


def _copy_file(infile, project_dir, context, env):
    @399-406
""",
    ),
    rewritten(
        "extraction",
        "cookiecutter/zipfile.py",
        "unzip",
        """
@16-40
        zip_path = _download(zip_uri, clone_to_dir, no_input)
@58-86
            _extract_protected(zip_file, unzip_base, password, no_input)
@115-121


def _download(zip_uri, clone_to_dir, no_input):
    @41-57
    return zip_path


def _extract_protected(zip_file, unzip_base, password, no_input):
    @87-114
""",
    ),
    rewritten(
        "extraction",
        "cookiecutter/prompt.py",
        "prompt_for_config",
        """
@261-290
            if not isinstance(raw, dict):
                cookiecutter_dict[key] = _ask(
                    cookiecutter_dict, env, key, raw, no_input, prompts, prefix
                )
@313-316
    _ask_for_dicts(context, cookiecutter_dict, env, no_input, prompts, count, size)
    return cookiecutter_dict


def _ask(known, env, key, raw, no_input, prompts, prefix):
    if isinstance(raw, list):
        return prompt_choice_for_config(known, env, key, raw, no_input, prompts, prefix)
    if isinstance(raw, bool) and not no_input:
        return read_user_yes_no(key, raw, prompts, prefix)
    value = render_variable(env, raw, known)
    return value if no_input else read_user_variable(key, value, prompts, prefix)


def _ask_for_dicts(context, cookiecutter_dict, env, no_input, prompts, count, size):
@317-336
""",
    ),
]
