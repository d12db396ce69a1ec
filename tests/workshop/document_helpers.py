"""Opens and edits workshop documents over an in-memory store."""

from game.core.encoding import strip_trailing_punctuation
from game.workshop.document import Document
from game.workshop.url import ROUTE_PREFIX, WorkshopRoute


def open_document(store, route="snake"):
    """Open `route` in a new tab, as the router does."""
    route = route.removeprefix(ROUTE_PREFIX)
    return Document(store.create_profile(), WorkshopRoute(strip_trailing_punctuation(route), route))


def open_in_new_tab(store, document):
    return open_document(store, document.format_local_route())


def edit_code(document, code):
    document.set_code(code)
    return document


def reset_first_lesson(document):
    document.open_lesson(document.course.find_lesson("1"), use_starter_code=True)


def get_code_by_name(store):
    """Return the code of each stored Snake draft."""
    return {draft.name: draft.code for draft in open_document(store).list_drafts()}
