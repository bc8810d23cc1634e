// Requests to the API, with the session's cookie. A failure that nobody catches is shown by the shell.

const csrfToken = document.querySelector("meta[name=csrf-token]").content;

export class ApiError extends Error {
  constructor(status, { detail, position, suggestions = [] }) {
    super(detail);
    Object.assign(this, { status, position, suggestions });
  }
}

/** `path` with those parameters that have a value. */
export function withParameters(path, parameters) {
  const given = Object.entries(parameters).filter(([, value]) => (value ?? "") !== "" && value !== false);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export const apiUrl = (path, parameters = {}) => withParameters(`/api/v1/${path}`, parameters);

async function request(method, url, { body, signal }) {
  const headers = { Accept: "application/json", "X-CSRFToken": csrfToken };
  if (body && !(body instanceof FormData)) {
    headers["Content-Type"] = "application/json";
    body = JSON.stringify(body);
  }
  const response = await fetch(url, { method, headers, body, signal }).catch(() => null);
  const data = await response?.json().catch(() => null);
  signal?.throwIfAborted();
  if (!response) throw new ApiError(0, { detail: "The server cannot be reached. Is cbir still running?" });
  // The session has ended: the page itself leads to the sign-in form, and back.
  if (response.status === 401) location.reload();
  if (response.ok) return data;
  throw new ApiError(response.status, { detail: `The server answered ${response.status}.`, ...data });
}

export const get = (path, parameters, signal) => request("GET", apiUrl(path, parameters), { signal });
/** A `next` link. Only its path is kept, since a proxy may hide the true origin from the server. */
export const follow = (link, signal) => request("GET", link.slice(link.indexOf("/api/")), { signal });
export const post = (path, body = {}) => request("POST", apiUrl(path), { body });
export const put = (path, body) => request("PUT", apiUrl(path), { body });
export const patch = (path, body) => request("PATCH", apiUrl(path), { body });
export const remove = (path) => request("DELETE", apiUrl(path), {});

/** Returns a source of abort signals in which each cancels the last, so stale answers never land. */
export function latestOnly() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}

/** For `.catch`: hands the API's refusals to `show`, and lets anything else through. */
export const onRefusal = (show) => (error) => {
  if (!(error instanceof ApiError)) throw error;
  return show(error);
};
