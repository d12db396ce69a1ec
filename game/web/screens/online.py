"""The online screen: a form, then a lobby, then a session view of the match."""

from __future__ import annotations

from game.catalogue import CABINETS
from game.core.errors import BadInput
from game.core.replay import get_replay_checksum
from game.core.setup import Setup
from game.netplay import status
from game.netplay.peer import Peer
from game.netplay.route import OnlineRoute, parse_online_route
from game.netplay.saved_match import SavedMatch, parse_saved_match
from game.netplay.session import OnlineSession
from game.netplay.status_text import FAILURE_TEXTS, format_result_headline
from game.profile.challenge import find_best_challenge_route
from game.profile.online_replays import OnlineReplay, OnlineReplays
from game.profile.session_store import ProfileSessionStore
from game.web.browser.bundle_loader import load_cabinet_stylesheet, load_modules, load_stylesheet
from game.web.browser.event_loop import scheduler
from game.web.browser.ffi import get_element, get_time_ms, show_notice
from game.web.browser.page import announce_to_screen_reader
from game.web.browser.sharing import download_file, share_link
from game.web.browser.tab_storage import TabValue
from game.web.browser.webrtc import WebRtcTransport, generate_secret, load_library
from game.web.screens.online_input import OnlineInputHandler
from game.web.screens.screen import Screen
from game.web.widgets import online_dialogs, online_lobby
from game.web.widgets.controls import Controls
from game.web.widgets.game_layout import close_dialog, render_heading
from game.web.widgets.markup import render_icon_button, render_page, set_children
from game.web.widgets.session_view import SessionView

TYPE_CHECKING = False
if TYPE_CHECKING:
    from game.core.cabinet import Cabinet
    from game.core.scheduler import Coroutine
    from game.netplay.match import RoundReplay
    from game.web.browser.ffi import Element
    from game.web.screens.screen import AppContext
    from game.web.widgets.markup import Content, Handlers

COMMANDS = ("pause", "mute")
HISTORY_PAGE_LENGTH = 10
ROOM_PREFIX_LENGTH = 8  # of a room id, in the name of a stored replay


def get_solo_setup(cabinet: Cabinet) -> Setup:
    """Return a setup whose controls are a single player's, with every action of `cabinet`."""
    modes = [mode for mode in cabinet.modes if mode.seats == 1 and not mode.lacks]
    return Setup(cabinet, (modes or cabinet.modes)[0])


class OnlineScreen(Screen):
    """Opens `#online/GAME`, to invite, and `#online/GAME?room=ID`, to join or rejoin."""

    def __init__(self, context: AppContext, route: str) -> None:
        super().__init__(context, route)
        self.online_route = parse_online_route(route, CABINETS)
        self.cabinet = self.online_route.setup.cabinet
        self.title = self.cabinet.title + " online"
        self.parent_route = self.cabinet.name
        self.controls = Controls(self.settings, get_solo_setup(self.cabinet), COMMANDS, context.get_key_label)
        self.replays = OnlineReplays(self.profile.store)
        self.history_length = HISTORY_PAGE_LENGTH
        # These three are None until Invite or Join.
        self.saved_match: SavedMatch | None = None
        self.tab_value: TabValue | None = None
        self.online_session: OnlineSession | None = None
        # These two are None until the first round.
        self.session_view: SessionView | None = None
        self.input_handler: OnlineInputHandler | None = None

    # Life cycle

    def open(self) -> Coroutine[None]:
        yield from load_stylesheet("online.css")
        yield from load_cabinet_stylesheet(self.cabinet)
        yield from load_modules(self.cabinet.view, self.online_route.setup.mode.start)
        saved_text = self.get_tab_value().read() if self.online_route.room_id else ""
        if saved_text:
            self.show_loading(self.title)
            yield from self.connect(parse_saved_match(saved_text))
        else:
            self.render()

    def get_tab_value(self) -> TabValue:
        return TabValue("online:" + self.online_route.room_id)

    def set_route(self, online_route: OnlineRoute) -> None:
        self.online_route = online_route
        self.context.history.replace_state("", online_route.format())

    def connect(self, saved_match: SavedMatch) -> Coroutine[None]:
        """Host or join the route's room, continuing from the state in `saved_match` if it has one."""
        self.saved_match = saved_match
        tab_value = self.get_tab_value()
        self.tab_value = tab_value
        route = self.online_route if saved_match.is_host else self.online_route.create_invitation()

        def save_state(peer_state: str) -> None:
            saved_match.peer_state = peer_state
            tab_value.write(saved_match.serialize())

        try:
            yield from load_library()
            setup = ProfileSessionStore(self.profile, "", route.setup).resolve_setup(route.setup)
            transport = WebRtcTransport(route.room_id)
            name = self.settings["name"]
            token = generate_secret()
            peer = Peer(
                setup, saved_match.is_host, name, token, get_time_ms, transport, save_state, route.first_to
            )
            if saved_match.peer_state:
                yield from peer.restore(saved_match.peer_state)
        except BadInput as error:
            if saved_match.is_host:
                self.set_route(OnlineRoute(route.setup, route.first_to))
            self.disconnect()
            self.render()
            show_notice(str(error))
            return
        session = OnlineSession(
            peer, transport, scheduler, self.store_replay, self.handle_status_change, self.update_live_texts
        )
        self.online_session = session
        transport.open(peer, saved_match.signaling_token, session.wake)
        session.start()

    def disconnect(self) -> None:
        """Leave the match, if there is one, and return to the state before Invite or Join."""
        for task in self.tasks:
            task.cancel()
        if self.online_session:
            self.online_session.leave()
        if self.session_view:
            self.session_view.close()
        if self.tab_value:
            self.tab_value.remove()
        self.saved_match = None
        self.online_session = None
        self.session_view = None
        self.input_handler = None
        self.set_input_target(self)

    def close(self) -> None:
        self.disconnect()

    def store_replay(self, replay: RoundReplay) -> None:
        assert self.saved_match
        role = "host" if self.saved_match.is_host else "guest"
        room_prefix = self.online_route.room_id[:ROOM_PREFIX_LENGTH]
        round_id = f"{room_prefix}-{role}-{replay.round_number:04d}"
        name = f"{self.cabinet.name} {self.saved_match.start_timestamp} {round_id}"
        self.replays.put(OnlineReplay(name, replay.verdict, replay.code))

    def handle_suspend(self) -> None:
        if self.online_session:
            self.online_session.pause()

    def handle_profile_change(self) -> None:
        if self.session_view:
            self.session_view.apply_settings()

    # Rendering

    def render(self) -> None:
        replays = self.replays.list_newest(self.cabinet.name, self.history_length + 1)
        history = online_lobby.render_history(
            replays[: self.history_length], len(replays) > self.history_length
        )
        self.show_page([online_lobby.render_form(self.online_route, self.settings["name"]), history])

    def show_page(self, content: Content) -> None:
        self.set_content(render_page(self.title, content))

    def render_help(self) -> Content:
        return [self.controls.render_legend(), self.controls.render_touch_help()]

    def render_challenge_offer(self) -> Content:
        return online_lobby.render_challenge_offer(
            self.cabinet, find_best_challenge_route(self.profile, self.cabinet)
        )

    def handle_status_change(self) -> None:
        session = self.online_session
        assert session and self.tab_value
        if session.status == status.CLOSED:
            self.tab_value.remove()
            announce_to_screen_reader(FAILURE_TEXTS[session.peer.failure].title)
        if session.peer.match.engine:
            self.show_match(session)
        else:
            self.show_page(self.render_lobby_panel(session))
        self.update_live_texts()

    def render_lobby_panel(self, session: OnlineSession) -> Content:
        peer = session.peer
        poster = online_lobby.render_poster(self.cabinet)
        if session.status == status.CLOSED:
            advice = online_lobby.render_failure_advice(peer.failure, can_retry=peer.match.remote is None)
            title = FAILURE_TEXTS[peer.failure].title
            return online_lobby.render_panel(poster, title, advice, self.render_challenge_offer())
        if session.status == status.RECONNECTING:
            text = online_lobby.render_reconnecting_text()
            return online_lobby.render_panel(poster, "Reconnecting…", text, online_lobby.LEAVE_BUTTON)
        if session.status == status.LOBBY:
            return online_lobby.render_lobby(peer, self.render_help())
        if not peer.is_signaling_open:
            return online_lobby.render_progress(self.cabinet, "Contacting the signaling server…")
        if peer.is_host:
            return online_lobby.render_invitation(self.online_route)
        return online_lobby.render_progress(self.cabinet, "Connecting to your friend…")

    def mount_session_view(self, session: OnlineSession) -> SessionView:
        """Show the boards, with the local player's first and the remote one laid out like a bot's."""
        view = SessionView(session, self.settings, self.handle_state_change)
        self.session_view = view
        self.input_handler = OnlineInputHandler(
            session, view, self.controls, self.handlers, self.context.held_inputs
        )
        self.set_input_target(self.input_handler)
        heading = render_heading(self.title, "", session.recorder.setup)
        pause_button = render_icon_button("pause", "Pause or resume")
        self.set_content(view.render(heading, pause_button, self.controls.render_touch_buttons()), "loading")
        stage = get_element("stage")
        stage.classList.replace("bots-0", "bots-1")
        stage.classList.add("online")
        local_container = self.input_handler.local_board.get_part("board").closest(".fit")
        local_container.parentNode.prepend(local_container)
        view.attach()
        return view

    def handle_state_change(self, state: str) -> None:
        if self.input_handler:
            self.input_handler.handle_state_change(state)

    def show_match(self, session: OnlineSession) -> None:
        """Show the scoreboard, and the dialog of the session's status."""
        session_view = self.session_view or self.mount_session_view(session)
        assert self.input_handler
        self.input_handler.handle_status_change()
        peer = session.peer
        view = session_view.boards[0].view
        marking, _ = view.side_of(session.game, peer.local_seat)
        set_children(get_element("tools"), online_dialogs.render_scoreboard(peer, marking))
        if session.status == status.CLOSED:
            online_dialogs.open_failure_dialog(peer, self.render_challenge_offer())
        elif session.status == status.RECONNECTING:
            online_dialogs.open_reconnecting_dialog(self.render_challenge_offer())
        elif session.status == status.PAUSED:
            online_dialogs.open_pause_dialog(peer, self.render_help())
        elif session.is_running():
            close_dialog()
        else:
            online_dialogs.open_result_dialog(peer, view)
            if result := session.take_new_result():
                announce_to_screen_reader(format_result_headline(peer))
                session_view.play_tune("won" if result.winner == peer.local_seat else "over")

    def update_live_texts(self) -> None:
        assert self.online_session
        online_lobby.update_live_texts(self.online_session.peer)

    # Commands

    def create_handlers(self) -> Handlers:
        return super().create_handlers() | {
            "rename": self.handle_name_change,
            "choose": self.handle_option_change,
            "show_older": self.handle_show_older_click,
            "connect": self.handle_connect_click,
            "leave": self.handle_leave_click,
            "ready": self.handle_ready_click,
            "pause": self.handle_pause_click,
            "start": lambda _: None,  # a key or touch starts no online game
            "share_invitation": lambda _: share_link(self.online_route.create_invitation().format()),
            "share_challenge": lambda _: share_link(find_best_challenge_route(self.profile, self.cabinet)),
            "share_replay": lambda _: share_link("replay/" + self.get_replay_code()),
            "save_replay": self.handle_save_click,
        }

    def handle_name_change(self, element: Element) -> None:
        self.settings["name"] = element.value

    def handle_option_change(self, select: Element) -> None:
        self.set_route(self.online_route.replace_choice(select.name, select.value))

    def handle_show_older_click(self, _: Element) -> None:
        self.history_length *= 2
        self.render()
        get_element("online-replays").rows.item(self.history_length // 2).querySelector("a").focus()

    def handle_connect_click(self, _: Element) -> None:
        """Handle Invite, Join and Try again. A host's second attempt has the same link as the first."""
        route = self.online_route
        previous_match = self.saved_match
        is_host = previous_match.is_host if previous_match else not route.room_id
        signaling_token = previous_match.signaling_token if previous_match else generate_secret()
        self.disconnect()
        self.set_route(OnlineRoute(route.setup, route.first_to, route.room_id or generate_secret()))
        self.show_page(online_lobby.render_progress(self.cabinet, "Contacting the signaling server…"))
        self.saved_match = SavedMatch(is_host, signaling_token, int(self.profile.get_timestamp()))
        self.start_task(self.connect(self.saved_match))

    def handle_leave_click(self, _: Element) -> None:
        self.disconnect()
        self.set_route(OnlineRoute(self.online_route.setup, self.online_route.first_to))
        self.render()

    def handle_back_click(self, element: Element) -> None:
        """Pause a running round first, so that one stray tap can't abandon it."""
        if self.online_session and self.online_session.is_running():
            self.online_session.pause()
        else:
            super().handle_back_click(element)

    def handle_ready_click(self, _: Element) -> None:
        if self.online_session:
            self.online_session.set_ready()

    def handle_confirm(self) -> None:
        self.handle_ready_click(None)

    def handle_pause_click(self, _: Element) -> None:
        assert self.online_session
        if self.online_session.is_running():
            self.online_session.pause()
        else:
            self.online_session.resume()

    def get_replay_code(self) -> str:
        assert self.online_session
        return str(self.online_session.peer.match.create_replay().code)

    def handle_save_click(self, _: Element) -> None:
        code = self.get_replay_code()
        download_file(f"{self.cabinet.name}-online-{get_replay_checksum(code)}.txt", code + "\n")
