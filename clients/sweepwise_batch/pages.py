"""Self-contained HTML pages, from the templates beside this module. Every value is escaped."""

import jinja2

_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.PackageLoader("sweepwise_batch"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
_ENVIRONMENT.filters["thousands"] = "{:,}".format


def render_page(template: str, /, **values: object) -> str:
    """Fills a template that extends `base.html`."""
    return _ENVIRONMENT.get_template(template).render(values)
