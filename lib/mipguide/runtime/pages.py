"""HTML pages, in which a user's names stay plain text."""

from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined


def page(package: str, template: str, **context: Any) -> str:
    """From the package's folder `templates`. It may extend `frame.html`."""
    loader = ChoiceLoader([PackageLoader(package), PackageLoader("mipguide.runtime")])
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    environment.filters["seconds"] = lambda value: (
        f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    )
    return environment.get_template(template).render(**context)
