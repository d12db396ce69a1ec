"""The workshop's logic, with no browser API: courses, documents, URLs, and the client of the sandbox."""
