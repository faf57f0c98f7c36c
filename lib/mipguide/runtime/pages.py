"""HTML pages, in which a user's names stay plain text."""

from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined


def page(package: str, template: str, **context: Any) -> str:
    """From the package's folder `templates`. It may extend `frame.html`."""
    loader = ChoiceLoader([PackageLoader(package), PackageLoader("mipguide.runtime")])
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    return environment.get_template(template).render(**context)
