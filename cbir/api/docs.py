"""The OpenAPI schema, and its interactive page."""

from django.views.generic import TemplateView
from drf_spectacular.renderers import OpenApiJsonRenderer2
from drf_spectacular.views import SpectacularAPIView

from cbir.api.access import Viewers


class SchemaView(SpectacularAPIView):
    """This schema."""

    permission_classes = [Viewers]
    renderer_classes = [OpenApiJsonRenderer2]


page = TemplateView.as_view(template_name="api/docs.html")
