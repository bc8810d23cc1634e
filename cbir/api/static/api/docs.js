const page = document.getElementById("docs");

SwaggerUIBundle({
  domNode: page,
  url: page.dataset.schema,
  deepLinking: true,
  validatorUrl: null, // by default it sends the schema's address to swagger.io
  requestInterceptor(request) {
    request.headers["X-CSRFToken"] = page.dataset.csrf;
    return request;
  },
});
