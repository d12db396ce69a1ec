"""Online play for any two-seat game, with no browser dependency. The entry point is `peer.Peer`."""
