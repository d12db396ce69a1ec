"""The status and failure codes of a `Peer`."""

CONNECTING = "connecting"  # no handshake yet
LOBBY = "lobby"  # before the first round, until both players are ready
PLAYING = "playing"
PAUSED = "paused"
RESUMING = "resuming"  # the countdown after a pause or a reconnect
RECONNECTING = "reconnecting"  # the connection is closed or silent
ROUND_OVER = "round_over"
MATCH_OVER = "match_over"
CLOSED = "closed"  # final; `Peer.failure` holds the reason

SIGNALING_UNREACHABLE = "signaling_unreachable"
NO_SIGNALING_SERVER = "no_signaling_server"  # the site was built without one
NO_WEBRTC = "no_webrtc"
NO_ROUTE = "no_route"
HOST_ABSENT = "host_absent"  # the signaling server doesn't know the room
HOST_LEFT = "host_left"
GUEST_LEFT = "guest_left"
MATCH_FULL = "match_full"  # a third person opened the link
RULES_MISMATCH = "rules_mismatch"
DESYNC = "desync"
PROTOCOL_ERROR = "protocol_error"
INVITE_EXPIRED = "invite_expired"
RECONNECT_TIMEOUT = "reconnect_timeout"
IDLE_TIMEOUT = "idle_timeout"
REPLACED = "replaced"  # the same player connected from another tab
LEFT = "left"  # the local player left

# The codes that a `bye` message can carry.
REMOTE_FAILURES = (
    MATCH_FULL,
    RULES_MISMATCH,
    DESYNC,
    PROTOCOL_ERROR,
    RECONNECT_TIMEOUT,
    IDLE_TIMEOUT,
    REPLACED,
    LEFT,
)
