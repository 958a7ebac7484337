"""Validation of messages against Discord's limits."""

from .errors import require_condition

ROW, BUTTON, SELECT, SECTION, TEXT, THUMBNAIL, GALLERY, FILE, SEPARATOR, CONTAINER = (
    1, 2, 3, 9, 10, 11, 12, 13, 14, 17,
)  # fmt: skip
USER_SELECT, ROLE_SELECT, MENTIONABLE_SELECT, CHANNEL_SELECT = 5, 6, 7, 8
SELECTS = {SELECT, USER_SELECT, ROLE_SELECT, MENTIONABLE_SELECT, CHANNEL_SELECT}
LINK_STYLE = 5
EPHEMERAL, LOADING, COMPONENTS_V2 = 1 << 6, 1 << 7, 1 << 15

_CONTAINER_CHILD_TYPES = {ROW, SECTION, TEXT, GALLERY, FILE, SEPARATOR}
_ALLOWED_CHILD_TYPES = {ROW: {BUTTON, *SELECTS}, SECTION: {TEXT}, CONTAINER: _CONTAINER_CHILD_TYPES}
_MAX_CHILDREN = {ROW: 5, SECTION: 3, CONTAINER: 39}


def iter_components(components):
    for component in components:
        yield component
        if "components" in component:
            yield from iter_components(component["components"])
        if "accessory" in component:
            yield component["accessory"]


def get_media_items(component):
    """Return the items of `component` that reference a file."""
    if component["type"] == GALLERY:
        return [item["media"] for item in component["items"]]
    return [component[key] for key in ("media", "file") if key in component]


def check_message(flags, content, embeds, components, files):
    all_components = list(iter_components(components))
    top_level_types = {component["type"] for component in components}
    if flags & COMPONENTS_V2:
        require_condition(not content and not embeds, "Components V2 allows no content or embeds")
        require_condition(1 <= len(all_components) <= 40, "a message has 1 to 40 components")
        require_condition(
            top_level_types <= {*_CONTAINER_CHILD_TYPES, CONTAINER},
            "this component can't be at the top level",
        )
        text_length = sum(
            len(component["content"]) for component in all_components if component["type"] == TEXT
        )
        require_condition(text_length <= 4000, "a message has at most 4,000 characters of text")
    else:
        require_condition(
            top_level_types <= {ROW} and len(components) <= 5, "without Components V2, at most 5 rows"
        )
        require_condition(len(content) <= 2000, "content has at most 2,000 characters")
        require_condition(content or embeds or components or files, "a message can't be empty")
    require_condition(len(files) <= 10, "a message has at most 10 attachments")
    custom_ids = [component["custom_id"] for component in all_components if "custom_id" in component]
    require_condition(len(custom_ids) == len(set(custom_ids)), "custom ids must differ")
    require_condition(
        all(1 <= len(custom_id) <= 100 for custom_id in custom_ids), "a custom id has 1 to 100 characters"
    )
    for component in all_components:
        _check_component(component)


def _check_component(component):
    component_type = component["type"]
    if component_type == BUTTON:
        label = component.get("label") or ""
        require_condition(len(label) <= 80, "a button's label has at most 80 characters")
        require_condition(label or component.get("emoji"), "a button needs a label or an emoji")
        require_condition(
            ("custom_id" in component) != (component["style"] == LINK_STYLE), "a button needs an id"
        )
    elif component_type in _ALLOWED_CHILD_TYPES:
        child_types = [child["type"] for child in component["components"]]
        require_condition(
            1 <= len(child_types) <= _MAX_CHILDREN[component_type], f"invalid child count {len(child_types)}"
        )
        require_condition(
            set(child_types) <= _ALLOWED_CHILD_TYPES[component_type],
            f"type {component_type} can't contain types {child_types}",
        )
        require_condition(
            len(child_types) == 1 or not SELECTS & set(child_types), "a select must be alone in its row"
        )
    elif component_type == SELECT:
        options = component["options"]
        require_condition(1 <= len(options) <= 25, "a select has 1 to 25 options")
        require_condition(
            len({option["value"] for option in options}) == len(options), "option values must differ"
        )
        texts = (option.get(key) or "" for option in options for key in ("label", "value", "description"))
        require_condition(max(map(len, texts)) <= 100, "an option's texts have at most 100 characters")
    elif component_type == TEXT:
        require_condition(component["content"], "text can't be empty")
    elif component_type == GALLERY:
        require_condition(1 <= len(component["items"]) <= 10, "a gallery has 1 to 10 items")
        alt_texts = (item.get("description") or "" for item in component["items"])
        require_condition(max(map(len, alt_texts)) <= 1024, "alt text has at most 1,024 characters")
